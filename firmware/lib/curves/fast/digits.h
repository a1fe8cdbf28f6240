/* Scalars whose digits are never 0, so that every step of a window or a comb adds a point.
 *
 * An odd k below 2^n is the sum of +-2^i for i below n, with + where bit i + 1 of k + 2^n is set (Hamburg,
 * "Fast and compact elliptic-curve cryptography", 2012). A digit is the sum of a few of those terms.
 */
#ifndef CB_DIGITS_H
#define CB_DIGITS_H

#include "curves/u256.h"

/* The combs for the base points. Row r of block b in their tables is the base point times
 * 2^(65 b) (2^52 +- 2^39 +- 2^26 +- 2^13 +- 1), with + for the bits of r that are set.
 */
enum {
    CB_COMB_BLOCKS = 4,
    CB_COMB_TEETH = 5,
    CB_COMB_SPACING = 13,
    CB_COMB_ROWS = 1 << (CB_COMB_TEETH - 1),
    CB_COMB_TERMS = CB_COMB_BLOCKS * CB_COMB_TEETH * CB_COMB_SPACING,
};

typedef struct {
    uint8_t byte[33];
} cb_signs;

typedef struct {
    uint8_t row, is_negative;
} cb_digit;

/* `terms` is n, from 256 to 263. */
CB_INLINE void cb_signs_of(cb_signs *out, const cb_u256 odd, unsigned terms)
{
    cb_u256_store_le(out->byte, odd);
    out->byte[32] = (uint8_t)(1 << (terms - 256));
}

/* Of `count` terms that lie `spacing` apart. The highest gives the sign, and the others the row. */
CB_NOINLINE cb_digit cb_digit_at(const cb_signs *signs, unsigned first, uint8_t count, uint8_t spacing)
{
    unsigned place = first + 1 + (count - 1) * spacing, row = 0;
    const unsigned is_negative = (signs->byte[place / 8] >> place % 8 & 1) ^ 1;

    while (--count) {
        place -= spacing;
        row = 2 * row + ((signs->byte[place / 8] >> place % 8 & 1) ^ is_negative);
    }
    return (cb_digit){(uint8_t)row, (uint8_t)is_negative};
}

CB_INLINE cb_digit cb_comb_digit(const cb_signs *signs, uint8_t block, uint8_t column)
{
    return cb_digit_at(signs, block * CB_COMB_TEETH * CB_COMB_SPACING + column, CB_COMB_TEETH,
                       CB_COMB_SPACING);
}

#endif
