/* AES on two blocks at once, with no table. Section numbers are those of FIPS 197.
 *
 * Word b of the state has bit b of all 32 bytes. Its byte r is row r, and there bit 2c + n is column c of
 * block n.
 *
 * ShiftRows is left out (Adomnicai and Peyrin's fixslicing, 2020). After round i, row r is therefore i * r
 * columns too far on. MixColumns and the round keys allow for that, and four rounds bring the rows home.
 */
#include "aes_bitsliced.h"

#include "common/word_blocks.h"
#include "sbox_circuit.h"

enum { KEY_WORDS = CB_AES_KEY_BITS / 32 };

#define SBOX_CONSTANT UINT32_C(0x63636363)

CB_INLINE void swap_bits(uint32_t *a, uint32_t *b, uint8_t distance, uint32_t mask)
{
    const uint32_t difference = (*a >> distance ^ *b) & mask;
    *b ^= difference;
    *a ^= difference << distance;
}

/* Between columns and bit planes, both ways. */
static void transpose(uint32_t q[8])
{
    CB_UNROLLED
    for (uint8_t i = 0; i < 8; i += 4) {
        swap_bits(&q[i], &q[i + 1], 1, 0x55555555);
        swap_bits(&q[i + 2], &q[i + 3], 1, 0x55555555);
        swap_bits(&q[i], &q[i + 2], 2, 0x33333333);
        swap_bits(&q[i + 1], &q[i + 3], 2, 0x33333333);
    }
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        swap_bits(&q[i], &q[i + 4], 4, 0x0f0f0f0f);
}

/* `q` is the state for block 0, and one word further for block 1. */
CB_INLINE void load_block(uint32_t *q, const uint8_t in[16])
{
    uint32_t columns[4];

    cb_load_block(columns, in, 4);
    q[0] = columns[0], q[2] = columns[1], q[4] = columns[2], q[6] = columns[3];
}

CB_INLINE void store_block(uint8_t out[16], const uint32_t *q)
{
    const uint32_t columns[4] = {q[0], q[2], q[4], q[6]};

    cb_store_block(out, columns, 4);
}

static void add_round_key(uint32_t q[8], const uint32_t key[8])
{
    CB_UNROLLED
    for (uint8_t b = 0; b < 8; b++)
        q[b] ^= key[b];
}

/* What the last round leaves to do: ShiftRows twice, or not at all. It is its own inverse. */
static void settle_rows(uint32_t q[8])
{
    for (uint8_t b = 0; b < 8 && CB_AES_ROUNDS % 4; b++)
        swap_bits(&q[b], &q[b], 4, 0x0f000f00);
}

/* Gives each byte its neighbour `rows` further down the same column, where each row lags by `lag`. */
CB_INLINE uint32_t below(uint32_t plane, uint8_t rows, uint8_t lag)
{
    const uint8_t bits = 2 * (rows * lag % 4);
    const uint32_t unwrapped = UINT32_C(0x01010101) * (0xff >> bits);

    return (cb_ror32(plane, 8 * rows + bits) & unwrapped) |
           (cb_ror32(plane, 8 * rows + bits - 8) & ~unwrapped);
}

/* Whether x^8 has the term x^b, as a mask. */
CB_INLINE uint32_t reduction(uint8_t b)
{
    return 0 - (UINT32_C(0x1b) >> b & 1);
}

/* 5.1.3, as 2(a + b) + b + (c + d). */
CB_INLINE void mix_lagging_columns(uint32_t q[8], uint8_t lag)
{
    const uint32_t overflow = q[7] ^ below(q[7], 1, lag);
    uint32_t doubled = 0;

    CB_UNROLLED
    for (uint8_t b = 0; b < 8; b++) {
        const uint32_t next_row = below(q[b], 1, lag), pair = q[b] ^ next_row;
        q[b] = doubled ^ (overflow & reduction(b)) ^ next_row ^ below(pair, 2, lag);
        doubled = pair;
    }
}

CB_NOINLINE void mix_columns(uint32_t q[8], uint8_t round)
{
    if (round % 4 == 0)
        mix_lagging_columns(q, 0);
    else if (round % 4 == 1)
        mix_lagging_columns(q, 1);
    else if (round % 4 == 2)
        mix_lagging_columns(q, 2);
    else
        mix_lagging_columns(q, 3);
}

/* InvMixColumns is MixColumns after a multiplication by 4x^2 + 5. */
static void unmix_columns(uint32_t q[8], uint8_t round)
{
    uint32_t pairs[10]; /* times 4 */

    pairs[0] = pairs[1] = 0;
    CB_UNROLLED
    for (uint8_t b = 0; b < 8; b++)
        pairs[b + 2] = q[b] ^ (round % 2 ? below(q[b], 2, 1) : below(q[b], 2, 0));
    CB_UNROLLED
    for (uint8_t b = 0; b < 8; b++)
        q[b] ^= pairs[b] ^ (pairs[8] & reduction(b)) ^ (b ? pairs[9] & reduction(b - 1) : 0);
    mix_columns(q, round);
}

/* The inverse of the S-box's linear map. The inverse S-box is the S-box between two of these. */
static void undo_linear_map(uint32_t q[8])
{
    const uint32_t old[8] = {q[0], q[1], q[2], q[3], q[4], q[5], q[6], q[7]};

    CB_UNROLLED
    for (uint8_t b = 0; b < 8; b++)
        q[b] = old[(b + 2) % 8] ^ old[(b + 5) % 8] ^ old[(b + 7) % 8];
}

static uint32_t substitute_word(uint32_t word)
{
    uint32_t q[8];

    CB_UNROLLED
    for (uint8_t b = 0; b < 8; b++)
        q[b] = word >> b;
    substitute(q);
    word = SBOX_CONSTANT;
    CB_UNROLLED
    for (uint8_t b = 0; b < 8; b++)
        word ^= (q[b] & 0x01010101) << b;
    return word;
}

/* Moves the rows under `mask` on by some columns. */
CB_INLINE void delay_rows(uint32_t columns[4], uint32_t mask, uint8_t distance)
{
    const uint32_t old[4] = {columns[0], columns[1], columns[2], columns[3]};

    CB_UNROLLED
    for (uint8_t c = 0; c < 4; c++)
        columns[c] ^= (old[c] ^ old[(c + 4 - distance) % 4]) & mask;
}

/* From the columns in its first four words to a round key for both blocks, with its rows where the state
 * has them, and with the S-box's constant.
 */
static void slice_round_key(uint32_t q[8], uint8_t round)
{
    uint32_t columns[4] = {q[0], q[1], q[2], q[3]};

    if (round & 2)
        delay_rows(columns, 0xff00ff00, 2);
    if (round & 1) {
        delay_rows(columns, 0xffff0000, 2);
        delay_rows(columns, 0xff00ff00, 1);
    }
    CB_UNROLLED
    for (uint8_t c = 0; c < 4; c++)
        q[2 * c] = q[2 * c + 1] = columns[c] ^ (round ? SBOX_CONSTANT : 0);
    transpose(q);
}

/* 5.2. */
void cb_aes_key_setup(cb_aes_ctx *ctx, const uint8_t key[CB_AES_KEY_BITS / 8])
{
    enum { WORDS = 4 * (CB_AES_ROUNDS + 1) };
    uint32_t w[KEY_WORDS], constant = 1;

    cb_load_block(w, key, KEY_WORDS);
    for (unsigned at = 0;; constant = constant == 0x80 ? 0x1b : constant << 1) {
        CB_UNROLLED
        for (uint8_t i = 0; i < KEY_WORDS; i++, at++)
            if (at < WORDS)
                ctx->round_keys[at / 4][at % 4] = w[i];
        if (at >= WORDS)
            break;
        w[0] ^= substitute_word(cb_ror32(w[KEY_WORDS - 1], 8)) ^ constant;
        CB_UNROLLED
        for (uint8_t i = 1; i < KEY_WORDS; i++)
            w[i] ^= KEY_WORDS == 8 && i == 4 ? substitute_word(w[3]) : w[i - 1];
    }
    for (uint8_t round = 0; round <= CB_AES_ROUNDS; round++)
        slice_round_key(ctx->round_keys[round], round);
}

/* 5.1, from columns to columns. Define CB_AES_BITSLICED_ALONE to link this file without bitsliced_arm.S. */
#if defined(__arm__) && (!defined(__thumb__) || defined(__thumb2__)) && !defined(CB_AES_BITSLICED_ALONE)

void cb_aes_encrypt_pair(const cb_aes_ctx *ctx, uint32_t q[8]);
#define encrypt_pair cb_aes_encrypt_pair

#else

static void encrypt_pair(const cb_aes_ctx *ctx, uint32_t q[8])
{
    transpose(q);
    add_round_key(q, ctx->round_keys[0]);
    for (uint8_t round = 1; round <= CB_AES_ROUNDS; round++) {
        substitute(q);
        if (round < CB_AES_ROUNDS)
            mix_columns(q, round);
        add_round_key(q, ctx->round_keys[round]);
    }
    settle_rows(q);
    transpose(q);
}

#endif

void cb_aes_encrypt(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    uint32_t q[8];

    load_block(q, in);
    q[1] = q[3] = q[5] = q[7] = 0;
    encrypt_pair(ctx, q);
    store_block(out, q);
}

/* 5.3. */
void cb_aes_decrypt(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    uint32_t q[8];

    load_block(q, in);
    q[1] = q[3] = q[5] = q[7] = 0;
    transpose(q);
    settle_rows(q);
    for (uint8_t round = CB_AES_ROUNDS; round; round--) {
        add_round_key(q, ctx->round_keys[round]);
        if (round < CB_AES_ROUNDS)
            unmix_columns(q, round);
        undo_linear_map(q);
        substitute(q);
        undo_linear_map(q);
    }
    add_round_key(q, ctx->round_keys[0]);
    transpose(q);
    store_block(out, q);
}

CB_INLINE void load_counter(uint32_t *q, uint8_t counter[16])
{
    load_block(q, counter);
    cb_count_block(counter, 16);
}

CB_INLINE void apply_block(uint8_t out[16], const uint8_t in[16], const uint32_t *q)
{
    uint32_t columns[4];

    cb_load_block(columns, in, 4);
    columns[0] ^= q[0], columns[1] ^= q[2], columns[2] ^= q[4], columns[3] ^= q[6];
    cb_store_block(out, columns, 4);
}

void cb_aes_ctr_run(const cb_aes_ctx *ctx, uint8_t *out, const uint8_t *in, size_t blocks,
                    uint8_t counter[16])
{
    uint32_t q[8];

    q[1] = q[3] = q[5] = q[7] = 0;
    for (; blocks; blocks -= 2, in += 32, out += 32) {
        load_counter(q, counter);
        if (blocks > 1)
            load_counter(q + 1, counter);
        encrypt_pair(ctx, q);
        apply_block(out, in, q);
        if (blocks == 1)
            break;
        apply_block(out + 16, in + 16, q + 1);
    }
}
