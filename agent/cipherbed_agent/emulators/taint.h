/* Which bits depend on a secret, and where a call's branches, addresses and durations depend on such bits.
 *
 * Each family follows its own instructions with these. docs/leaks.md has the method.
 */
#ifndef TAINT_H
#define TAINT_H

#include "inspector.h"

/* Not a secret: the tag that a check was given. It is followed to find where that meets the computed tag. */
enum { RECEIVED_TAG = 0x80 };

typedef struct {
    uint32_t bits;
    uint8_t secrets; /* a bit for each that the script has marked; 0 if `bits` is */
} taint;

typedef struct {
    uint8_t bits, secrets;
} byte_taint;

static const taint PUBLIC = {0, 0};

static inline taint tainted(uint32_t bits, uint8_t secrets)
{
    return (taint){secrets ? bits : 0, bits ? secrets : 0};
}

static inline taint either(taint a, taint b)
{
    return (taint){a.bits | b.bits, a.secrets | b.secrets};
}

/* A bit of a result that is 0 whatever the secret is, or 1, is public. */
static inline taint taint_of_and(uint32_t a, taint of_a, uint32_t b, taint of_b)
{
    return tainted((of_a.bits | of_b.bits) & (a | of_a.bits) & (b | of_b.bits), of_a.secrets | of_b.secrets);
}

static inline taint taint_of_or(uint32_t a, taint of_a, uint32_t b, taint of_b)
{
    return taint_of_and(~a, of_a, ~b, of_b);
}

/* Of a + b + carry, with the carry out above them. A carry can differ only where those of the smallest and
 * the largest possible sum differ.
 */
static inline uint64_t bits_of_sum(uint32_t a, uint32_t a_bits, uint32_t b, uint32_t b_bits, bool carry,
                                   bool carry_tainted)
{
    uint64_t smallest = (uint64_t)(a & ~a_bits) + (b & ~b_bits) + (carry && !carry_tainted);
    uint64_t largest = (uint64_t)(a | a_bits) + (b | b_bits) + (carry || carry_tainted);
    return (smallest ^ largest) | a_bits | b_bits | carry_tainted;
}

/* Of the test whether a value is zero, in bit 0. One public bit that is set decides it. */
static inline taint taint_of_zero(uint32_t value, taint of_value)
{
    return tainted(of_value.bits && !(value & ~of_value.bits), of_value.secrets);
}

/* Within 64 KB that start at a multiple of that, the bytes' taints lie side by side. */
byte_taint *taint_at(uint32_t address);
void taint_mark(uint32_t address, uint32_t length, uint8_t secrets);

typedef enum { ON_BRANCH, ON_EQUAL_BRANCH, ON_ADDRESS, ON_DURATION } dependency;

/* The running instruction depends on `cause`, unless that is public. `outcome` is what it then did. */
void taint_decides(dependency type, taint cause, uint32_t outcome);

/* Adds those since the last report to a call's. */
void taint_report(FILE *report);

#endif
