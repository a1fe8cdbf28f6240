/* DESXL (Leander et al., FSE 2007): DES with one S-box and no outer permutations, between two XORs.
 * Bits are numbered as in FIPS 46-3, from 1 at the most significant.
 */
#include "desxl.h"

#include <string.h>

#include "common/rom.h"
#include "common/rotate.h"
#include "common/rows.h"
#include "common/word_blocks.h"

/* An S-box's output `n`, where the permutation P sends its four bits to a, b, c and d. */
#define BIT(set, place) ((set) ? UINT32_C(1) << (32 - (place)) : 0)
#define ONE(n, a, b, c, d) (BIT((n)&8, a) | BIT((n)&4, b) | BIT((n)&2, c) | BIT((n)&1, d))
#define P0(n) ONE(n, 9, 17, 23, 31)
#define P1(n) ONE(n, 13, 28, 2, 18)
#define P2(n) ONE(n, 24, 16, 30, 6)
#define P3(n) ONE(n, 26, 20, 10, 1)
#define P4(n) ONE(n, 8, 14, 25, 3)
#define P5(n) ONE(n, 4, 29, 11, 19)
#define P6(n) ONE(n, 32, 12, 22, 7)
#define P7(n) ONE(n, 5, 27, 15, 21)
#define EACH_BOX(LIST) LIST(P0), LIST(P1), LIST(P2), LIST(P3), LIST(P4), LIST(P5), LIST(P6), LIST(P7)

/* clang-format off */
/* Indexed by the six bits as they stand, not by row and column. */
#define SBOX(F) \
    CB_ROW(F, 0xe, 0x5, 0x5, 0x0, 0x7, 0x8, 0x2, 0xf, 0xb, 0xe, 0x8, 0x3, 0x1, 0x2, 0xf, 0xc), \
    CB_ROW(F, 0x0, 0xb, 0xa, 0x7, 0x9, 0x6, 0x4, 0x9, 0x6, 0xd, 0xd, 0x4, 0xc, 0x1, 0x3, 0xa), \
    CB_ROW(F, 0x4, 0x9, 0x9, 0x6, 0x2, 0xf, 0xe, 0x5, 0x8, 0x3, 0x7, 0x8, 0xd, 0x4, 0x0, 0xb), \
    CB_ROW(F, 0xa, 0x7, 0xc, 0x1, 0xf, 0xc, 0x1, 0x2, 0x5, 0x0, 0xb, 0xe, 0x3, 0xa, 0x6, 0xd)

static const uint8_t first_choice[56] CB_ROM = {
    57, 49, 41, 33, 25, 17,  9,  1, 58, 50, 42, 34, 26, 18,
    10,  2, 59, 51, 43, 35, 27, 19, 11,  3, 60, 52, 44, 36,
    63, 55, 47, 39, 31, 23, 15,  7, 62, 54, 46, 38, 30, 22,
    14,  6, 61, 53, 45, 37, 29, 21, 13,  5, 28, 20, 12,  4,
};

static const uint8_t second_choice[48] CB_ROM = {
    14, 17, 11, 24,  1,  5,  3, 28, 15,  6, 21, 10,
    23, 19, 12,  4, 26,  8, 16,  7, 27, 20, 13,  2,
    41, 52, 31, 37, 47, 55, 30, 40, 51, 45, 33, 48,
    44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32,
};
/* clang-format on */

CB_INLINE uint8_t key_turn(uint8_t round)
{
    return round <= 2 || round == 9 || round == 16 ? 1 : 2;
}

#if CB_WORD32

static const uint32_t permuted_sbox[8 * 64] = {EACH_BOX(SBOX)};

/* A round key is two words, for the even boxes and the odd ones. Each has its first box in its top byte. */
void cb_desxl_key_setup(cb_desxl_ctx *ctx, const uint8_t key[24])
{
    const uint32_t given[2] = {cb_load32_be(key), cb_load32_be(key + 4)};
    uint32_t halves[2] = {0, 0};

    memcpy(ctx->whitening, key + 8, 16);
    CB_UNROLLED
    for (unsigned i = 0; i < 56; i++) {
        const unsigned place = first_choice[i] - 1u;
        halves[i / 28] |= (given[place / 32] >> (31 - place % 32) & 1) << (27 - i % 28);
    }
    for (uint8_t round = 1; round <= 16; round++) {
        const uint8_t turn = key_turn(round);
        uint32_t words[2] = {0, 0};
        halves[0] = (halves[0] << turn | halves[0] >> (28 - turn)) & 0x0fffffff;
        halves[1] = (halves[1] << turn | halves[1] >> (28 - turn)) & 0x0fffffff;
        CB_UNROLLED
        for (unsigned i = 0; i < 48; i++) {
            const unsigned place = second_choice[i] - 1u, box = i / 6;
            words[box % 2] |= (halves[place / 28] >> (27 - place % 28) & 1) << (29 - box / 2 * 8 - i % 6);
        }
        cb_store32_aligned(ctx->round_keys + 8 * round - 8, words[0]);
        cb_store32_aligned(ctx->round_keys + 8 * round - 4, words[1]);
    }
}

/* The expansion's groups are the low six bits of each byte: of x turned right by 3, and left by 1. */
CB_INLINE uint32_t f(uint32_t x, const uint8_t key[8])
{
    const uint32_t groups[2] = {cb_ror32(x, 3) ^ cb_load32_aligned(key),
                                cb_rol32(x, 1) ^ cb_load32_aligned(key + 4)};
    uint32_t y = 0;

    CB_UNROLLED
    for (unsigned box = 0; box < 8; box++)
        y ^= (permuted_sbox + 64 * box)[groups[box % 2] >> (24 - box / 2 * 8) & 63];
    return y;
}

#else

#define NIBBLES(F) CB_ROW_FROM(F, 0x0)

static const uint8_t sbox[64] CB_ROM = {SBOX(CB_AS_IT_IS)};
static const uint32_t permuted[8 * 16] CB_ROM = {EACH_BOX(NIBBLES)};

void cb_desxl_key_setup(cb_desxl_ctx *ctx, const uint8_t key[24])
{
    uint8_t bits[56], *out = ctx->round_keys;

    memcpy(ctx->whitening, key + 8, 16);
    for (uint8_t i = 0; i < 56; i++) {
        uint8_t place = cb_rom8(&first_choice[i]) - 1;
        bits[i] = key[place / 8] >> (7 - place % 8) & 1;
    }
    for (uint8_t round = 1; round <= 16; round++) {
        for (uint8_t steps = key_turn(round); steps; steps--) {
            const uint8_t upper = bits[0], lower = bits[28];
            memmove(bits, bits + 1, 55);
            bits[27] = upper, bits[55] = lower;
        }
        for (const uint8_t *choice = second_choice; choice != second_choice + 48;) {
            uint8_t group = 0;
            for (uint8_t i = 6; i; i--, choice++)
                group = (uint8_t)(group << 1) | bits[cb_rom8(choice) - 1];
            *out++ = group;
        }
    }
}

/* The same with a byte of the round key for each box, and with P apart from the S-box. */
CB_INLINE uint32_t f(uint32_t x, const uint8_t key[8])
{
    const uint32_t even = cb_ror32(x, 3), odd = cb_rol32(x, 1);
    uint32_t y = 0;

#define BOX(n, word)                                                                                         \
    y ^= cb_rom32(&permuted[16 * n] + cb_rom8(&sbox[((uint8_t)(word >> (24 - n / 2 * 8)) & 63) ^ key[n]]))
    BOX(0, even), BOX(2, even), BOX(4, even), BOX(6, even);
    BOX(1, odd), BOX(3, odd), BOX(5, odd), BOX(7, odd);
    return y;
}

#endif

static void run(const cb_desxl_ctx *ctx, uint8_t out[8], const uint8_t in[8], uint8_t backward)
{
    const uint8_t order = backward ? 15 * 8 : 0;

    cb_xor_block(out, in, ctx->whitening[backward], 8);
    uint32_t left = cb_load32_be(out), right = cb_load32_be(out + 4);
    for (uint8_t offset = 0; offset < 16 * 8; offset += 8) {
        uint32_t next = left ^ f(right, ctx->round_keys + (offset ^ order));
        left = right;
        right = next;
    }
    cb_store32_be(out, right);
    cb_store32_be(out + 4, left);
    cb_xor_block(out, out, ctx->whitening[!backward], 8);
}

void cb_desxl_encrypt(const cb_desxl_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    run(ctx, out, in, 0);
}

void cb_desxl_decrypt(const cb_desxl_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    run(ctx, out, in, 1);
}
