/* mCrypton (Lim and Korkishko, WISA 2005). Row i of the 4 x 4 nibbles is bytes 2i and 2i + 1. */
#include "mcrypton.h"

#include <string.h>

#include "common/rom.h"
#include "common/rows.h"
#include "common/word_blocks.h"

enum { ROUNDS = 12 };

/* Each is read from left to right. Boxes 2 and 3 are the inverses of boxes 0 and 1. */
#define NIBBLE(list, n) (uint8_t)(UINT64_C(list) >> (60 - 4 * (n)) & 15)
#define BOX0(n) NIBBLE(0x4f38dac0b57e2619, n)
#define BOX1(n) NIBBLE(0x1c7a6d53fb20849e, n)
#define BOX2(n) NIBBLE(0x7ec209da3f5864b1, n)
#define BOX3(n) NIBBLE(0xb0a7d642ce3915f8, n)

CB_INLINE uint8_t next_constant(uint8_t constant)
{
    return (uint8_t)(constant << 1) ^ (constant & 8 ? 0x13 : 0);
}

#if CB_WORD32

/* The state is two little-endian words, so a row is a half of one. A table does a byte's two boxes. */
#define PAIR0(x) (BOX0((x) / 16) << 4 | BOX1((x) % 16))
#define PAIR1(x) (BOX1((x) / 16) << 4 | BOX2((x) % 16))
#define PAIR2(x) (BOX2((x) / 16) << 4 | BOX3((x) % 16))
#define PAIR3(x) (BOX3((x) / 16) << 4 | BOX0((x) % 16))

static const uint8_t pairs[4][256] = {
    {CB_EVERY_BYTE(PAIR0)}, {CB_EVERY_BYTE(PAIR1)}, {CB_EVERY_BYTE(PAIR2)}, {CB_EVERY_BYTE(PAIR3)}};

/* The paper's gamma on two rows, of which the first starts with box `first`. */
CB_INLINE uint32_t substitute(uint32_t x, uint8_t first)
{
    return pairs[first][x & 0xff] | (uint32_t)pairs[first ^ 2][x >> 8 & 0xff] << 8 |
           (uint32_t)pairs[first ^ 1][x >> 16 & 0xff] << 16 | (uint32_t)pairs[first ^ 3][x >> 24] << 24;
}

/* Bit j + k of each cell j of a row; and a mask that lacks those of `k` in one row and of `l` in the next. */
#define ROW_BITS(k)                                                                                          \
    (0x10u << (k) % 4 | 1u << ((k) + 1) % 4 | 0x1000u << ((k) + 2) % 4 | 0x100u << ((k) + 3) % 4)
#define ALL_BUT(k, l) (~(ROW_BITS(k) | ROW_BITS(l) << 16))

/* Two rows of the paper's pi. Cell (i, j) is the column's sum, less bit i + j + t of each cell t. */
CB_INLINE uint32_t mixed(uint32_t own, uint32_t other)
{
    return (own & ALL_BUT(0, 2)) ^ (other & ALL_BUT(2, 0)) ^
           cb_rol32((own & ALL_BUT(1, 1)) ^ (other & ALL_BUT(3, 3)), 16);
}

CB_INLINE void mix(uint32_t s[2])
{
    const uint32_t first = s[0];

    s[0] = mixed(first, s[1]);
    s[1] = mixed(s[1], first);
}

/* The paper's tau. */
CB_INLINE void flip(uint32_t s[2])
{
    const uint32_t bytes = (s[0] >> 8 ^ s[1]) & 0x00ff00ff;

    s[0] ^= bytes << 8;
    s[1] ^= bytes;
    CB_UNROLLED
    for (uint8_t i = 0; i < 2; i++) {
        const uint32_t nibbles = (s[i] >> 20 ^ s[i]) & 0x0f0f;
        s[i] ^= nibbles ^ nibbles << 20;
    }
}

CB_INLINE void add_key(uint32_t s[2], const uint8_t key[8])
{
    s[0] ^= cb_load32_aligned(key);
    s[1] ^= cb_load32_aligned(key + 4);
}

void cb_mcrypton_key_setup(cb_mcrypton_ctx *ctx, const uint8_t key[16])
{
    uint16_t u[8];
    uint8_t constant = 1;

    CB_UNROLLED
    for (uint8_t i = 0; i < 8; i++)
        u[i] = cb_load16_be(key + 2 * i);
    for (uint8_t *k = ctx->round_keys; k != ctx->round_keys + 8 * (ROUNDS + 1); k += 8) {
        /* The words move up by three, word 0 turning by 3 bits and word 4 by 8. */
        const uint16_t next[8] = {u[5], u[6], u[7], cb_rol16(u[0], 3), u[1], u[2], u[3], cb_rol16(u[4], 8)};
        CB_UNROLLED
        for (uint8_t i = 0; i < 4; i++) {
            const unsigned cell = (pairs[3][u[0] >> (12 - 4 * i) & 15] & 15u) ^ constant;
            cb_store16_be(k + 2 * i, (uint16_t)(u[i + 1] ^ cell << (12 - 4 * i)));
        }
        CB_UNROLLED
        for (uint8_t i = 0; i < 8; i++)
            u[i] = next[i];
        constant = next_constant(constant);
    }
}

void cb_mcrypton_encrypt(const cb_mcrypton_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    uint32_t s[2];

    cb_load_block(s, in, 2);
    add_key(s, ctx->round_keys);
    for (uint8_t round = 1; round <= ROUNDS; round++) {
        s[0] = substitute(s[0], 0), s[1] = substitute(s[1], 2);
        mix(s);
        flip(s);
        add_key(s, ctx->round_keys + 8 * round);
    }
    flip(s);
    mix(s);
    flip(s);
    cb_store_block(out, s, 2);
}

void cb_mcrypton_decrypt(const cb_mcrypton_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    uint32_t s[2];

    cb_load_block(s, in, 2);
    flip(s);
    mix(s);
    flip(s);
    for (uint8_t round = ROUNDS; round; round--) {
        add_key(s, ctx->round_keys + 8 * round);
        flip(s);
        mix(s);
        s[0] = substitute(s[0], 2), s[1] = substitute(s[1], 0);
    }
    add_key(s, ctx->round_keys);
    cb_store_block(out, s, 2);
}

#else

static const uint8_t boxes[4 * 16] CB_ROM = {CB_ROW_FROM(BOX0, 0x0), CB_ROW_FROM(BOX1, 0x0),
                                             CB_ROW_FROM(BOX2, 0x0), CB_ROW_FROM(BOX3, 0x0)};

CB_INLINE uint8_t substitute_byte(uint8_t x, uint8_t high_box, uint8_t low_box)
{
    uint8_t high = cb_rom8(&boxes[16 * (high_box % 4)] + (x >> 4));
    return cb_rol8(high, 4) | cb_rom8(&boxes[16 * (low_box % 4)] + (x & 15));
}

/* The paper's gamma, or with a `shift` of 2 its inverse. Cell (i, j) goes through box i + j + shift. */
CB_INLINE void substitute(uint8_t s[8], uint8_t shift)
{
#define BYTE(n) s[n] = substitute_byte(s[n], n / 2 + 2 * n + shift, n / 2 + 2 * n + shift + 1)
    BYTE(0), BYTE(1), BYTE(2), BYTE(3), BYTE(4), BYTE(5), BYTE(6), BYTE(7);
}

/* Two columns of pi. Cell (i, j) is the column's sum, less bit i + j + t of each cell t. */
CB_INLINE void mix_columns(uint8_t *s, uint8_t j)
{
    const uint8_t a = s[0], b = s[2], c = s[4], d = s[6], all = a ^ b ^ c ^ d;
#define BITS(k) (uint8_t)(0x10 << (j + k) % 4 | 1 << (j + k + 1) % 4)
#define ROW(i) s[2 * i] = all ^ (a & BITS(i)) ^ (b & BITS(i + 1)) ^ (c & BITS(i + 2)) ^ (d & BITS(i + 3))
    ROW(0), ROW(1), ROW(2), ROW(3);
}

CB_NOINLINE void mix(uint8_t s[8])
{
    mix_columns(s, 0);
    mix_columns(s + 1, 2);
}

/* Transposes the 2 x 2 nibbles of two bytes, into rows that lie two bytes apart. */
CB_INLINE void flip_quarter(uint8_t *out, uint8_t upper, uint8_t lower)
{
    uint8_t change = (cb_rol8(lower, 4) ^ upper) & 0x0f;
    out[0] = upper ^ change;
    out[2] = lower ^ cb_rol8(change, 4);
}

/* The paper's tau. */
CB_NOINLINE void flip(uint8_t s[8])
{
    const uint8_t s1 = s[1], s3 = s[3];

    flip_quarter(s, s[0], s[2]);
    flip_quarter(s + 1, s[4], s[6]);
    flip_quarter(s + 4, s1, s3);
    flip_quarter(s + 5, s[5], s[7]);
}

void cb_mcrypton_key_setup(cb_mcrypton_ctx *ctx, const uint8_t key[16])
{
    uint8_t u[16], constant = 1, *k = ctx->round_keys;

    memcpy(u, key, 16);
    for (uint8_t round = 0; round <= ROUNDS; round++, k += 8) {
        const uint8_t twice = constant | cb_rol8(constant, 4);
        const uint8_t high = substitute_byte(u[0], 0, 0) ^ twice, low = substitute_byte(u[1], 0, 0) ^ twice;
        memcpy(k, u + 2, 8);
        k[0] ^= high & 0xf0, k[2] ^= high & 0x0f, k[5] ^= low & 0xf0, k[7] ^= low & 0x0f;

        /* The words move up by three, word 0 turning by 3 bits and word 4 by 8. */
        uint8_t wrapped[6];
        const uint16_t first = cb_load16_be(u);
        const uint8_t u8 = u[8], u9 = u[9];
        memcpy(wrapped, u + 10, 6);
        memcpy(u + 8, u + 2, 6);
        memcpy(u, wrapped, 6);
        cb_store16_be(u + 6, cb_rol16(first, 3));
        u[14] = u9, u[15] = u8;
        constant = next_constant(constant);
    }
}

void cb_mcrypton_encrypt(const cb_mcrypton_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    const uint8_t *k = ctx->round_keys;

    cb_xor(out, in, k, 8);
    for (uint8_t round = ROUNDS; round; round--) {
        substitute(out, 0);
        mix(out);
        flip(out);
        cb_xor(out, out, k += 8, 8);
    }
    flip(out);
    mix(out);
    flip(out);
}

void cb_mcrypton_decrypt(const cb_mcrypton_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    const uint8_t *k = ctx->round_keys + 8 * ROUNDS;

    memmove(out, in, 8);
    flip(out);
    mix(out);
    flip(out);
    for (uint8_t round = ROUNDS; round; round--, k -= 8) {
        cb_xor(out, out, k, 8);
        flip(out);
        mix(out);
        substitute(out, 2);
    }
    cb_xor(out, out, k, 8);
}

#endif
