/* SEA (Standaert et al., CARDIS 2006) on two bytes at once. Bytes i and i + 3 of a half go through the same
 * steps, so they share a word: x[i] has them in the low bytes of its halves.
 */
#include "sea_word32.h"

#include "common/rotate.h"
#include "common/word32.h"

enum { HALF = 6, KEYS = 47 };

#define BYTES UINT32_C(0x00ff00ff)

CB_INLINE void load(uint32_t x[3], const uint8_t in[HALF])
{
    CB_UNROLLED
    for (uint8_t i = 0; i < 3; i++)
        x[i] = in[i] | (uint32_t)in[i + 3] << 16;
}

CB_INLINE void store(uint8_t out[HALF], const uint32_t x[3])
{
    CB_UNROLLED
    for (uint8_t i = 0; i < 3; i++)
        out[i] = (uint8_t)x[i], out[i + 3] = (uint8_t)(x[i] >> 16);
}

/* The bit-sliced S-box and the bit rotations, on x + key. Words 0 and 2 get rubbish between their bytes. */
CB_INLINE void substitute(uint32_t g[3], const uint32_t x[3], const uint32_t key[3])
{
    uint32_t r = (x[0] + key[0]) & BYTES, q = (x[1] + key[1]) & BYTES, p = (x[2] + key[2]) & BYTES;

    p ^= q & r;
    q ^= p & r;
    r ^= p | q;
    g[0] = r << 1 | r >> 7, g[1] = q, g[2] = p << 7 | p >> 1;
}

void cb_sea_key_setup(cb_sea_ctx *ctx, const uint8_t key[12])
{
    uint32_t before[3], last[3], g[3];

    load(before, key);
    load(last, key + HALF);
    for (uint32_t i = 1; i <= KEYS; i++) {
        const uint32_t constant[3] = {0, 0, i << 16};
        substitute(g, last, constant);
        const uint32_t next[3] = {before[0] ^ g[1], before[1] ^ g[2], before[2] ^ cb_rol32(g[0], 16)};
        CB_UNROLLED
        for (uint8_t j = 0; j < 3; j++) {
            ctx->round_keys[i - 1][j] = before[j] = last[j];
            last[j] = next[j] & BYTES;
        }
    }
}

/* Changes one half by the other. The halves are never exchanged. */
CB_INLINE void apply_round(uint32_t l[3], const uint32_t r[3], const uint32_t key[3], uint8_t forward)
{
    const uint32_t l0 = l[0], l1 = l[1], l2 = l[2];
    uint32_t g[3];

    substitute(g, r, key);
    l[0] = forward ? (l1 ^ g[0]) & BYTES : cb_rol32(l2 ^ g[2], 16) & BYTES;
    l[1] = forward ? l2 ^ g[1] : (l0 ^ g[0]) & BYTES;
    l[2] = forward ? (cb_rol32(l0, 16) ^ g[2]) & BYTES : l1 ^ g[1];
}

/* The keys are used from first to last and back again, so both directions meet the same ones. */
CB_INLINE void run(const cb_sea_ctx *ctx, uint8_t out[12], const uint8_t in[12], uint8_t forward)
{
    const uint32_t(*key)[3] = ctx->round_keys;
    uint32_t l[3], r[3];

    load(l, in);
    load(r, in + HALF);
    for (; key != ctx->round_keys + KEYS - 1; key += 2) {
        apply_round(l, r, key[0], forward);
        apply_round(r, l, key[1], forward);
    }
    apply_round(l, r, key[0], forward);
    for (; key != ctx->round_keys; key -= 2) {
        apply_round(r, l, key[-1], forward);
        apply_round(l, r, key[-2], forward);
    }
    store(out, l);
    store(out + HALF, r);
}

void cb_sea_encrypt(const cb_sea_ctx *ctx, uint8_t out[12], const uint8_t in[12])
{
    run(ctx, out, in, 1);
}

void cb_sea_decrypt(const cb_sea_ctx *ctx, uint8_t out[12], const uint8_t in[12])
{
    run(ctx, out, in, 0);
}
