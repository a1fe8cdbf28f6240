/* Edon80. Setup and keystream are both made of one operation: a string of digits goes through a square,
 * where each digit picks the column and the result before it picks the row. One look-up does four digits.
 */
#include "edon80.h"

#include <string.h>

#include "common/keystream.h"
#include "common/masks.h"
#include "tables.h"

#define CELLS 80
#define SQUARE 0x0c /* of a cell */
#define DIGIT 0x03

/* The passes' inputs, 0 1 2 3. */
#define COUNTER 0x1b

CB_INLINE uint16_t join(uint8_t high, uint8_t low)
{
#ifdef __AVR__
    const union {
        uint8_t byte[2];
        uint16_t word;
    } pair = {{low, high}};
    return pair.word;
#else
    return (uint16_t)(high << 8 | low);
#endif
}

/* `before` ends in the digit that leads these four. `square` is the first of its rows. */
CB_INLINE uint8_t transform(const uint8_t *square, uint8_t before, uint8_t digits)
{
    return cb_rom8(square + join(before & DIGIT, digits));
}

CB_INLINE const uint8_t *square_of(uint8_t cell)
{
    const uint8_t *square = transformed + join(cell & SQUARE, 0);
    CB_KEEP_APART(square);
    return square;
}

/* The second and fourth digit of each. */
CB_INLINE uint8_t keep_odd(uint8_t first, uint8_t second)
{
    first = (uint8_t)((first & 0x30) << 2 | (first & 0x03) << 4);
    return (uint8_t)(first | (second & 0x30) >> 2 | (second & 0x03));
}

#if CB_WORD32

/* As `transform`, with all but the last step of the address kept from waiting for `before`. */
CB_INLINE unsigned look_up(const uint8_t *square, unsigned before, unsigned digits)
{
    const uint8_t *column = square + digits;
    unsigned row = before & DIGIT;

    CB_OPAQUE(column);
    return column[row << 8];
}

/* 16 passes through each of two cells, in turn. Each cell takes its new digit. */
CB_INLINE void pass_cells(unsigned early[4], unsigned *ahead, unsigned late[4], unsigned *behind)
{
    const uint8_t *first = square_of((uint8_t)*ahead), *second = square_of((uint8_t)*behind);

    CB_UNROLLED
    for (unsigned i = 0; i < 4; i++) {
        early[i] = look_up(first, i ? early[i - 1] : *ahead, early[i]);
        late[i] = look_up(second, i ? late[i - 1] : *behind, late[i]);
    }
    *ahead = (*ahead & SQUARE) | (early[3] & DIGIT);
    *behind = (*behind & SQUARE) | (late[3] & DIGIT);
}

/* 32 passes. Each look-up waits for the one before, so the later 16 stay a cell behind, and fill the gaps. */
CB_NOINLINE void next_block(void *context, uint8_t *block)
{
    uint8_t *cell = ((cb_edon80_ctx *)context)->cells;
    unsigned early[4] = {COUNTER, COUNTER, COUNTER, COUNTER}, late[4] = {COUNTER, COUNTER, COUNTER, COUNTER};
    unsigned idle[4] = {0}, unused = 0, behind = *cell;

    pass_cells(early, &behind, idle, &unused);
    for (const uint8_t *last = cell + CELLS - 1; cell != last; cell++) {
        unsigned ahead = cell[1];

        pass_cells(early, &ahead, late, &behind);
        *cell = (uint8_t)behind;
        behind = ahead;
    }
    pass_cells(idle, &unused, late, &behind);
    *cell = (uint8_t)behind;

    block[0] = keep_odd((uint8_t)early[0], (uint8_t)early[1]);
    block[1] = keep_odd((uint8_t)early[2], (uint8_t)early[3]);
    block[2] = keep_odd((uint8_t)late[0], (uint8_t)late[1]);
    block[3] = keep_odd((uint8_t)late[2], (uint8_t)late[3]);
}

#else

/* 32 passes, which go through the cells side by side. */
CB_NOINLINE void next_block(void *context, uint8_t *block)
{
    uint8_t *cell = ((cb_edon80_ctx *)context)->cells;
    uint8_t a = COUNTER, b = COUNTER, c = COUNTER, d = COUNTER;
    uint8_t e = COUNTER, f = COUNTER, g = COUNTER, h = COUNTER;
    uint8_t count = CELLS;

    do {
        const uint8_t *square = square_of(*cell);

        a = transform(square, *cell, a);
        b = transform(square, a, b);
        c = transform(square, b, c);
        d = transform(square, c, d);
        e = transform(square, d, e);
        f = transform(square, e, f);
        g = transform(square, f, g);
        h = transform(square, g, h);
        *cell = (*cell & SQUARE) | (h & DIGIT);
        cell++;
        CB_KEEP_APART(count);
    } while (--count);

    block[0] = keep_odd(a, b);
    block[1] = keep_odd(c, d);
    block[2] = keep_odd(e, f);
    block[3] = keep_odd(g, h);
}

#endif

/* Gives cell n the square of key digit n mod 40, and digit n of the string. */
static void load_cells(cb_edon80_ctx *ctx, const uint8_t string[CELLS / 4])
{
    uint8_t *cell = ctx->cells;

    for (uint8_t i = 0; i < CELLS / 4; i++) {
        uint8_t squares = ctx->key[i < 10 ? i : i - 10], digits = string[i];

        for (uint8_t count = 4; count; count--) {
            *cell++ = (squares >> 4 & SQUARE) | digits >> 6;
            squares = (uint8_t)(squares << 2);
            digits = (uint8_t)(digits << 2);
        }
    }
}

CB_NOINLINE void setup_pass(uint8_t string[CELLS / 4], uint8_t leader)
{
    const uint8_t *square = square_of(leader);
    uint8_t count = CELLS / 4;

    CB_UNROLLED
    do {
        leader = transform(square, leader, *string);
        *string++ = leader;
        CB_KEEP_APART(count);
    } while (--count);
}

void cb_edon80_key_setup(cb_edon80_ctx *ctx, const uint8_t key[10], size_t iv_length)
{
    (void)iv_length;
    memcpy(ctx->key, key, sizeof ctx->key);
}

void cb_edon80_iv_setup(cb_edon80_ctx *ctx, const uint8_t iv[8])
{
    uint8_t string[CELLS / 4];

    memcpy(string, ctx->key, 10);
    memcpy(string + 10, iv, 8);
    string[18] = 0xe4;
    string[19] = 0x1b;

    /* Meanwhile the cells hold each pass's square and leading digit. */
    load_cells(ctx, string);
    for (uint8_t n = CELLS; n--;)
        setup_pass(string, ctx->cells[n]);
    load_cells(ctx, string);
    ctx->left = 0;
}

void cb_edon80_encrypt(cb_edon80_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, sizeof ctx->block, &ctx->left, out, in, length);
}
