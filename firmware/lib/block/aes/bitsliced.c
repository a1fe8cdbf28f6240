/* AES on two blocks at once, with no table. Section numbers are those of FIPS 197.
 *
 * Word b of the state has bit b of all 32 bytes. Its byte r is row r, and there bit 2c + n is column c of
 * block n.
 */
#include "aes_bitsliced.h"

#include <string.h>

#include "common/bytes.h"
#include "common/rotate.h"
#include "sbox_circuit.h"

enum { KEY_WORDS = CB_AES_KEY_BITS / 32 };

/* The low nibbles of the rows whose halves change places in ShiftRows, and in its inverse. */
#define FORWARD UINT32_C(0x0f0f0000)
#define BACKWARD UINT32_C(0x000f0f00)

CB_INLINE void swap_bits(uint32_t *a, uint32_t *b, uint8_t distance, uint32_t mask)
{
    const uint32_t difference = (*a >> distance ^ *b) & mask;
    *b ^= difference;
    *a ^= difference << distance;
}

/* Between columns and bit planes, both ways. */
static void transpose(uint32_t q[8])
{
    for (uint8_t i = 0; i < 8; i += 4) {
        swap_bits(&q[i], &q[i + 1], 1, 0x55555555);
        swap_bits(&q[i + 2], &q[i + 3], 1, 0x55555555);
        swap_bits(&q[i], &q[i + 2], 2, 0x33333333);
        swap_bits(&q[i + 1], &q[i + 3], 2, 0x33333333);
    }
    for (uint8_t i = 0; i < 4; i++)
        swap_bits(&q[i], &q[i + 4], 4, 0x0f0f0f0f);
}

/* `q` is the state for block 0, and one word further for block 1. */
static void load_block(uint32_t *q, const uint8_t in[16])
{
    for (uint8_t column = 0; column < 4; column++)
        q[2 * column] = cb_load32_le(in + 4 * column);
}

static void store_block(uint8_t out[16], const uint32_t *q)
{
    for (uint8_t column = 0; column < 4; column++)
        cb_store32_le(out + 4 * column, q[2 * column]);
}

static void add_round_key(uint32_t q[8], const uint32_t key[8])
{
    for (uint8_t b = 0; b < 8; b++)
        q[b] ^= key[b];
}

/* 5.1.2 and 5.3.1: two rows turn by two columns, and then rows 1 and 3 by one. */
CB_INLINE uint32_t shift_rows(uint32_t plane, uint32_t direction)
{
    swap_bits(&plane, &plane, 4, direction);
    return (plane & 0x00ff00ff) | (plane >> 2 & 0x3f003f00) | (plane << 6 & 0xc000c000);
}

/* Whether x^8 has the term x^b, as a mask. */
CB_INLINE uint32_t reduction(uint8_t b)
{
    return 0 - (UINT32_C(0x1b) >> b & 1);
}

/* 5.1.3, as 2(a + b) + b + (c + d). */
CB_INLINE void mix_columns(uint32_t q[8])
{
    const uint32_t overflow = q[7] ^ cb_ror32(q[7], 8);
    uint32_t below = 0;

    for (uint8_t b = 0; b < 8; b++) {
        const uint32_t next_row = cb_ror32(q[b], 8), pair = q[b] ^ next_row;
        q[b] = below ^ (overflow & reduction(b)) ^ next_row ^ cb_ror32(pair, 16);
        below = pair;
    }
}

/* InvMixColumns is MixColumns after a multiplication by 4x^2 + 5. */
static void unmix_columns(uint32_t q[8])
{
    uint32_t pairs[10] = {0}; /* times 4 */

    for (uint8_t b = 0; b < 8; b++)
        pairs[b + 2] = q[b] ^ cb_ror32(q[b], 16);
    for (uint8_t b = 0; b < 8; b++)
        q[b] ^= pairs[b] ^ (pairs[8] & reduction(b)) ^ (b ? pairs[9] & reduction(b - 1) : 0);
    mix_columns(q);
}

/* The inverse of the S-box's affine map. The inverse S-box is the S-box between two of these. */
static void undo_affine_map(uint32_t q[8])
{
    uint32_t old[8];

    memcpy(old, q, sizeof old);
    for (uint8_t b = 0; b < 8; b++)
        q[b] = old[(b + 2) % 8] ^ old[(b + 5) % 8] ^ old[(b + 7) % 8];
    q[0] = ~q[0];
    q[2] = ~q[2];
}

static uint32_t substitute_word(uint32_t word)
{
    uint32_t q[8];

    for (uint8_t b = 0; b < 8; b++)
        q[b] = word >> b;
    substitute(q);
    word = 0;
    for (uint8_t b = 0; b < 8; b++)
        word |= (q[b] & 0x01010101) << b;
    return word;
}

/* 5.2. */
void cb_aes_key_setup(cb_aes_ctx *ctx, const uint8_t key[CB_AES_KEY_BITS / 8])
{
    uint32_t word = 0, constant = 1;

    for (uint8_t i = 0, place = 0; i < 4 * (CB_AES_ROUNDS + 1); i++) {
        if (i < KEY_WORDS) {
            word = cb_load32_le(key + 4 * i);
        } else {
            if (place == 0) {
                word = substitute_word(cb_ror32(word, 8)) ^ constant;
                constant = constant == 0x80 ? 0x1b : constant << 1;
            } else if (KEY_WORDS == 8 && place == 4) {
                word = substitute_word(word);
            }
            word ^= ctx->round_keys[(i - KEY_WORDS) / 4][2 * ((i - KEY_WORDS) % 4)];
        }
        ctx->round_keys[i / 4][2 * (i % 4)] = ctx->round_keys[i / 4][2 * (i % 4) + 1] = word;
        if (++place == KEY_WORDS)
            place = 0;
    }
    for (uint8_t round = 0; round <= CB_AES_ROUNDS; round++)
        transpose(ctx->round_keys[round]);
}

/* 5.1, from columns to columns. */
static void encrypt_pair(const cb_aes_ctx *ctx, uint32_t q[8])
{
    transpose(q);
    add_round_key(q, ctx->round_keys[0]);
    for (uint8_t round = 1; round <= CB_AES_ROUNDS; round++) {
        substitute(q);
        for (uint8_t b = 0; b < 8; b++)
            q[b] = shift_rows(q[b], FORWARD);
        if (round < CB_AES_ROUNDS)
            mix_columns(q);
        add_round_key(q, ctx->round_keys[round]);
    }
    transpose(q);
}

void cb_aes_encrypt(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    uint32_t q[8] = {0};

    load_block(q, in);
    encrypt_pair(ctx, q);
    store_block(out, q);
}

/* 5.3. */
void cb_aes_decrypt(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    uint32_t q[8] = {0};

    load_block(q, in);
    transpose(q);
    for (uint8_t round = CB_AES_ROUNDS; round; round--) {
        add_round_key(q, ctx->round_keys[round]);
        if (round < CB_AES_ROUNDS)
            unmix_columns(q);
        for (uint8_t b = 0; b < 8; b++)
            q[b] = shift_rows(q[b], BACKWARD);
        undo_affine_map(q);
        substitute(q);
        undo_affine_map(q);
    }
    add_round_key(q, ctx->round_keys[0]);
    transpose(q);
    store_block(out, q);
}

static void increment(uint8_t counter[16])
{
    unsigned sum = 1;

    for (uint8_t i = 16; i--; sum >>= 8)
        counter[i] = (uint8_t)(sum += counter[i]);
}

void cb_aes_ctr_run(const cb_aes_ctx *ctx, uint8_t *out, const uint8_t *in, size_t blocks,
                    uint8_t counter[16])
{
    uint32_t q[8] = {0};

    while (blocks) {
        const uint8_t count = blocks > 1 ? 2 : 1;
        for (uint8_t n = 0; n < count; n++) {
            load_block(q + n, counter);
            increment(counter);
        }
        encrypt_pair(ctx, q);
        for (uint8_t n = 0; n < count; n++)
            for (uint8_t column = 0; column < 4; column++, in += 4, out += 4)
                cb_store32_le(out, cb_load32_le(in) ^ q[2 * column + n]);
        blocks -= count;
    }
}
