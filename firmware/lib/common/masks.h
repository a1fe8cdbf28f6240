/* Choices without branches. A mask is all ones or all zeros. */
#ifndef CB_MASKS_H
#define CB_MASKS_H

#include <stdint.h>

#include "inline.h"

/* Emits nothing, but hides from the compiler that a variable has two values only, so that it cannot branch.
 */
#if defined(__GNUC__) && !(defined(__AVR__) && defined(__clang__))
#define CB_OPAQUE(variable) __asm__("" : "+r"(variable))
#else
#define CB_OPAQUE(variable) ((void)0)
#endif

/* All ones if the top bit is set. */
CB_INLINE uint8_t cb_sign_mask8(uint8_t x)
{
    uint8_t mask = (uint8_t)((int8_t)x >> 7);
    CB_OPAQUE(mask);
    return mask;
}

CB_INLINE uint16_t cb_sign_mask16(uint16_t x)
{
    uint16_t mask = (uint16_t)((int16_t)x >> 15);
    CB_OPAQUE(mask);
    return mask;
}

CB_INLINE uint32_t cb_sign_mask32(uint32_t x)
{
    // cppcheck-suppress shiftTooManyBitsSigned ; gcc and clang both copy the sign.
    uint32_t mask = (uint32_t)((int32_t)x >> 31);
    CB_OPAQUE(mask);
    return mask;
}

#endif
