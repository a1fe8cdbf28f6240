/* CLEFIA (RFC 6114), by words and tables where the CPU has 32 bits, and otherwise a byte at a time. */
#include "clefia.h"

#include <string.h>

#include "common/word_blocks.h"
#include "constants.h"

enum { ROUNDS = 18, KEY_ROUNDS = 12 };

#if CB_WORD32

/* Products modulo z^8 + z^4 + z^3 + z^2 + 1, by z, z^2 and z^3. */
#define Z1(s) ((s) << 1 ^ ((s) >> 7) * 0x11d)
#define Z2(s) ((s) << 2 ^ ((s) >> 6 & 1) * 0x11d ^ ((s) >> 7) * 0x23a)
#define Z3(s) ((s) << 3 ^ ((s) >> 5 & 1) * 0x11d ^ ((s) >> 6 & 1) * 0x23a ^ ((s) >> 7) * 0x474)

/* The first two columns of M0 and of M1, as little-endian words. The other two are these, turned by 16 bits.
 */
#define M0_FIRST(s) ((s) ^ Z1(s) * 0x01000100u ^ Z2(s) * 0x01010000u)
#define M0_SECOND(s) ((s) << 8 ^ Z1(s) * 0x00010001u ^ Z2(s) * 0x01010000u)
#define M1_FIRST(s) ((s) ^ Z3(s) * 0x01000100u ^ Z1(s) * 0x01010000u)
#define M1_SECOND(s) ((s) << 8 ^ Z3(s) * 0x00010001u ^ Z1(s) * 0x01010000u)

static const uint32_t f0[2][256] = {{S0(M0_FIRST)}, {S1(M0_SECOND)}};
static const uint32_t f1[2][256] = {{S1(M1_FIRST)}, {S0(M1_SECOND)}};

CB_INLINE uint32_t look_up(const uint32_t f[2][256], uint32_t x)
{
    return f[0][x & 0xff] ^ f[1][x >> 8 & 0xff] ^ cb_rol32(f[0][x >> 16 & 0xff] ^ f[1][x >> 24], 16);
}

/* An even number of rounds, with their keys `step` bytes apart: 8 forward, and -8 backward. */
CB_INLINE void apply_rounds(uint32_t x[4], const uint8_t *keys, uint8_t rounds, int step)
{
    uint32_t a = x[0], b = x[1], c = x[2], d = x[3];

    for (int at = 0; at != step * rounds; at += 2 * step) {
        const uint8_t *first = keys + at, *second = first + step;
        b ^= look_up(f0, a ^ cb_load32_aligned(first));
        d ^= look_up(f1, c ^ cb_load32_aligned(first + 4));
        const uint32_t by_f0 = look_up(f0, (step > 0 ? b : d) ^ cb_load32_aligned(second));
        const uint32_t by_f1 = look_up(f1, (step > 0 ? d : b) ^ cb_load32_aligned(second + 4));
        const uint32_t old_a = a, old_b = b;
        a = c ^ (step > 0 ? by_f0 : by_f1);
        c = old_a ^ (step > 0 ? by_f1 : by_f0);
        b = d;
        d = old_b;
    }
    /* The last round is not to move the words, so they go back by one. */
    x[0] = step > 0 ? d : b, x[1] = step > 0 ? a : c, x[2] = step > 0 ? b : d, x[3] = step > 0 ? c : a;
}

void cb_clefia_key_setup(cb_clefia_ctx *ctx, const uint8_t key[16])
{
    uint32_t k[4], l[4];

    cb_load_block(k, key, 4);
    cb_store_block(ctx->whitening, k, 4);
    l[0] = k[0], l[1] = k[1], l[2] = k[2], l[3] = k[3];
    apply_rounds(l, constants, KEY_ROUNDS, 8);

    uint32_t a = cb_reverse_bytes32(l[0]), b = cb_reverse_bytes32(l[1]);
    uint32_t c = cb_reverse_bytes32(l[2]), d = cb_reverse_bytes32(l[3]);
    for (unsigned i = 0; i < ROUNDS / 2; i++) {
        const uint32_t old[4] = {a, b, c, d};
        CB_UNROLLED
        for (unsigned j = 0; j < 4; j++)
            cb_xor32_aligned(ctx->round_keys + 16 * i + 4 * j, constants + 8 * KEY_ROUNDS + 16 * i + 4 * j,
                             cb_reverse_bytes32(old[j]) ^ (i % 2 ? k[j] : 0));
        /* DoubleSwap: fields of 7, 57, 57 and 7 bits, p q u v, become q v p u. */
        a = old[0] << 7 | old[1] >> 25;
        b = old[1] << 7 | (old[3] & 0x7f);
        c = (old[0] & 0xfe000000) | old[2] >> 7;
        d = old[2] << 25 | old[3] >> 7;
    }
}

CB_INLINE void whiten(uint32_t x[4], const uint8_t key[8])
{
    x[1] ^= cb_load32_aligned(key);
    x[3] ^= cb_load32_aligned(key + 4);
}

void cb_clefia_encrypt(const cb_clefia_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    uint32_t x[4];

    cb_load_block(x, in, 4);
    whiten(x, ctx->whitening);
    apply_rounds(x, ctx->round_keys, ROUNDS, 8);
    whiten(x, ctx->whitening + 8);
    cb_store_block(out, x, 4);
}

void cb_clefia_decrypt(const cb_clefia_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    uint32_t x[4];

    cb_load_block(x, in, 4);
    whiten(x, ctx->whitening + 8);
    apply_rounds(x, ctx->round_keys + 8 * (ROUNDS - 1), ROUNDS, -8);
    whiten(x, ctx->whitening);
    cb_store_block(out, x, 4);
}

#else

static const uint8_t s0[256] CB_ROM = {S0(CB_AS_IT_IS)};
static const uint8_t s1[256] CB_ROM = {S1(CB_AS_IT_IS)};

/* Multiplication by z modulo z^8 + z^4 + z^3 + z^2 + 1, with no branch on the data. */
CB_INLINE uint8_t times_2(uint8_t a)
{
    uint8_t overflow = (uint8_t)((int8_t)a >> 7);
    CB_KEEP_APART(overflow);
    return (uint8_t)(a << 1) ^ (overflow & 0x1d);
}

/* Adds F0 of `in` to `out`. M0 has 1, 2, 4, 6 in its first row, and entry i ^ j of that at (i, j). */
CB_NOINLINE void add_f0(uint8_t out[4], const uint8_t in[4], const uint8_t key[4])
{
    const uint8_t a = cb_rom8(&s0[in[0] ^ key[0]]), b = cb_rom8(&s1[in[1] ^ key[1]]);
    const uint8_t c = cb_rom8(&s0[in[2] ^ key[2]]), d = cb_rom8(&s1[in[3] ^ key[3]]);
    const uint8_t even = times_2(a ^ c), odd = times_2(b ^ d);
    const uint8_t upper = times_2(times_2(a ^ b)), lower = times_2(times_2(c ^ d));

    out[0] ^= a ^ odd ^ lower;
    out[1] ^= b ^ even ^ lower;
    out[2] ^= c ^ odd ^ upper;
    out[3] ^= d ^ even ^ upper;
}

/* M1 is alike, with 1, 8, 2, 10. */
CB_NOINLINE void add_f1(uint8_t out[4], const uint8_t in[4], const uint8_t key[4])
{
    const uint8_t a = cb_rom8(&s1[in[0] ^ key[0]]), b = cb_rom8(&s0[in[1] ^ key[1]]);
    const uint8_t c = cb_rom8(&s1[in[2] ^ key[2]]), d = cb_rom8(&s0[in[3] ^ key[3]]);
    const uint8_t even = times_2(times_2(times_2(a ^ c))), odd = times_2(times_2(times_2(b ^ d)));
    const uint8_t upper = times_2(a ^ b), lower = times_2(c ^ d);

    out[0] ^= a ^ odd ^ lower;
    out[1] ^= b ^ even ^ lower;
    out[2] ^= c ^ odd ^ upper;
    out[3] ^= d ^ even ^ upper;
}

/* Word `n` as round `round` sees it. The words stay in place, and each round takes the next as its first. */
#define WORD(state, round, n) (state + (uint8_t)(4 * ((round + n) & 3)))

static void apply_round(uint8_t state[16], uint8_t round, const uint8_t key[8])
{
    add_f0(WORD(state, round, 1), WORD(state, round, 0), key);
    add_f1(WORD(state, round, 3), WORD(state, round, 2), key + 4);
}

/* Copies the four words, starting with word `first`. */
static void turn(uint8_t out[16], const uint8_t in[16], uint8_t first)
{
    memcpy(out, in + 4 * first, 16 - 4 * first);
    memcpy(out + 16 - 4 * first, in, 4 * first);
}

static void whiten(uint8_t state[16], const uint8_t key[8])
{
    cb_xor(state + 4, state + 4, key, 4);
    cb_xor(state + 12, state + 12, key + 4, 4);
}

/* DoubleSwap: fields of 7, 57, 57 and 7 bits, p q u v, become q v p u. */
static void double_swap(uint8_t l[16])
{
    const uint8_t first = l[0], last = l[15];

    for (uint8_t i = 0; i < 7; i++) {
        l[i] = (uint8_t)(l[i] << 7) | l[i + 1] >> 1;
        l[15 - i] = l[15 - i] >> 7 | (uint8_t)(l[14 - i] << 1);
    }
    l[7] = (uint8_t)(l[7] << 7) | (last & 0x7f);
    l[8] = l[8] >> 7 | (first & 0xfe);
}

void cb_clefia_key_setup(cb_clefia_ctx *ctx, const uint8_t key[16])
{
    uint8_t state[16], l[16], *round_key = ctx->round_keys;

    memcpy(ctx->whitening, key, 16);
    memcpy(state, key, 16);
    cb_rom_copy(round_key, constants, 8 * KEY_ROUNDS);
    for (uint8_t round = 0; round < KEY_ROUNDS; round++)
        apply_round(state, round, round_key + 8 * round);
    turn(l, state, (KEY_ROUNDS - 1) % 4);

    cb_rom_copy(round_key, constants + 8 * KEY_ROUNDS, 8 * ROUNDS);
    for (uint8_t i = 0; i < ROUNDS / 2; i++, round_key += 16) {
        cb_xor(round_key, round_key, l, 16);
        if (i % 2)
            cb_xor(round_key, round_key, key, 16);
        double_swap(l);
    }
}

void cb_clefia_encrypt(const cb_clefia_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    uint8_t state[16];

    memcpy(state, in, 16);
    whiten(state, ctx->whitening);
    for (uint8_t round = 0; round < ROUNDS; round++)
        apply_round(state, round, ctx->round_keys + 8 * round);
    turn(out, state, (ROUNDS - 1) % 4);
    whiten(out, ctx->whitening + 8);
}

void cb_clefia_decrypt(const cb_clefia_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    uint8_t state[16];

    memcpy(state, in, 16);
    whiten(state, ctx->whitening + 8);
    for (uint8_t round = ROUNDS; round--;)
        apply_round(state, (uint8_t)(round - (ROUNDS - 1)), ctx->round_keys + 8 * round);
    turn(out, state, (uint8_t)(1 - ROUNDS) % 4);
    whiten(out, ctx->whitening);
}

#endif
