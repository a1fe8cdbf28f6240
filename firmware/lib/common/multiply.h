/* Products in a time that does not depend on the secret operand.
 *
 * The multipliers of ARM7, ARM9 and XScale end early if their second operand is small, and C leaves the
 * order of the operands to the compiler. Where a CPU has no instruction for 64-bit products, the compiler's
 * routine for them branches on its carries: there CB_HAS_MUL64 is 0. Define it as 0 for a Cortex-M3 too,
 * whose long multiplication ends early on either operand.
 */
#ifndef CB_MULTIPLY_H
#define CB_MULTIPLY_H

#include <stdint.h>

#include "inline.h"

#ifndef CB_HAS_MUL64
#if defined(__AVR__) || (defined(__thumb__) && !defined(__thumb2__)) || defined(__ARM_ARCH_7M__)
#define CB_HAS_MUL64 0
#else
#define CB_HAS_MUL64 1
#endif
#endif

#if defined(__GNUC__) && defined(__arm__) && !defined(__thumb__) && __ARM_ARCH < 6

CB_INLINE uint32_t cb_mul32(uint32_t secret, uint32_t known)
{
    uint32_t product;
    __asm__("mul %0, %1, %2" : "=&r"(product) : "r"(secret), "r"(known));
    return product;
}

CB_INLINE uint64_t cb_mul64(uint32_t secret, uint32_t known)
{
    uint32_t low, high;
    __asm__("umull %0, %1, %2, %3" : "=&r"(low), "=&r"(high) : "r"(secret), "r"(known));
    return (uint64_t)high << 32 | low;
}

/* With its top bit set, the second operand is never small. What that adds is taken away again. */
CB_INLINE uint64_t cb_mul64_secrets(uint32_t a, uint32_t b)
{
    // cppcheck-suppress shiftTooManyBitsSigned ; gcc and clang both copy the sign.
    const uint32_t excess = a & ~(uint32_t)((int32_t)b >> 31);
    return cb_mul64(a, b | 0x80000000) - ((uint64_t)excess << 31);
}

#else

CB_INLINE uint32_t cb_mul32(uint32_t secret, uint32_t known)
{
    return secret * known;
}

CB_INLINE uint64_t cb_mul64(uint32_t secret, uint32_t known)
{
    return (uint64_t)secret * known;
}

#define cb_mul64_secrets cb_mul64

#endif

CB_INLINE uint32_t cb_mul16(uint16_t secret, uint16_t known)
{
    /* An avr-gcc that sees a small constant takes the signed routine, which branches. */
    CB_KEEP_APART(secret);
    CB_KEEP_APART(known);
    return cb_mul32(secret, known);
}

/* The low half of that. */
CB_INLINE uint16_t cb_mul16_low(uint16_t secret, uint16_t known)
{
    return (uint16_t)cb_mul32(secret, known);
}

#endif
