/* SHA-256's compression function (FIPS 180-4, 6.2.2), with the schedule in a ring of 16 words. */
#include "sha_256.h"

#include "common/rom.h"
#include "constants.h"

static const uint32_t constants[64] CB_ROM = {CB_SHA_256_CONSTANTS};

#if CB_WORD32

/* The working variables are renamed, not moved: in round `t`, variable `n` is v[(n - t) mod 8]. */
CB_INLINE void apply_round(uint32_t v[8], unsigned t, uint32_t sum)
{
#define V(n) v[((n)-t) % 8]
    const uint32_t a = V(0), b = V(1), e = V(4);

    sum += V(7) + (V(6) ^ (e & (V(5) ^ V(6)))) + cb_ror32(e ^ cb_ror32(e, 5) ^ cb_ror32(e, 19), 6);
    V(3) += sum;
    V(7) = sum + (b ^ ((a ^ b) & (b ^ V(2)))) + cb_ror32(a ^ cb_ror32(a, 11) ^ cb_ror32(a, 20), 2);
}

CB_NOINLINE void next_words(uint32_t w[16])
{
    CB_UNROLLED
    for (unsigned t = 0; t < 16; t++) {
        const uint32_t x = w[(t + 1) % 16], y = w[(t + 14) % 16];

        w[t] += (cb_ror32(x, 7) ^ cb_ror32(x, 18) ^ x >> 3) + w[(t + 9) % 16] +
                (cb_ror32(y, 17) ^ cb_ror32(y, 19) ^ y >> 10);
    }
}

void cb_sha_256_compress(uint32_t *state, const uint8_t block[64])
{
    uint32_t w[16], v[8];

    for (unsigned t = 0; t < 16; t++)
        w[t] = cb_load32_be(block + 4 * t);
    CB_UNROLLED
    for (unsigned i = 0; i < 8; i++)
        v[i] = state[i];
    for (const uint32_t *k = constants;; k += 16) {
        CB_UNROLLED
        for (unsigned t = 0; t < 16; t++)
            apply_round(v, t, w[t] + k[t]);
        if (k == constants + 48)
            break;
        next_words(w);
    }
    CB_UNROLLED
    for (unsigned i = 0; i < 8; i++)
        state[i] += v[i];
}

#else

/* The rotations are nested, so that each is near a whole number of bytes. */
CB_INLINE uint32_t big_sigma0(uint32_t x)
{
    return cb_ror32(x ^ cb_ror32(x ^ cb_ror32(x, 9), 11), 2);
}

CB_INLINE uint32_t big_sigma1(uint32_t x)
{
    return cb_ror32(x ^ cb_ror32(x, 5), 6) ^ cb_ror32(x, 25);
}

CB_NOINLINE uint32_t small_sigma0(uint32_t x)
{
    return cb_ror32(x, 7) ^ cb_ror32(x, 18) ^ cb_shr32(x, 3);
}

CB_NOINLINE uint32_t small_sigma1(uint32_t x)
{
    return cb_ror32(x ^ cb_ror32(x, 2), 17) ^ cb_shr32(x, 10);
}

/* The working variables are a window, v[0] to v[7], that slides down by a word each round. */
CB_NOINLINE void apply_round(uint32_t *window, uint32_t sum)
{
    uint32_t *v = window + 1;

    sum += v[7] + (v[6] ^ (v[4] & (v[5] ^ v[6])));
    CB_FORGET_MEMORY();
    sum += big_sigma1(v[4]);
    v[3] += sum;
    CB_FORGET_MEMORY();
    sum += (v[0] & v[1]) | (v[2] & (v[0] | v[1]));
    CB_FORGET_MEMORY();
    window[0] = sum + big_sigma0(v[0]);
}

void cb_sha_256_compress(uint32_t *state, const uint8_t block[64])
{
    uint32_t w[16], v[16];

    memcpy(v, state, 32);
    for (uint8_t t = 0; t < 64; t++) {
#define W(back) w[(uint8_t)(t - back) % 16]
        if (t % 8 == 0)
            memcpy(v + 8, v, 32); /* cppcheck-suppress overlappingWriteFunction ; it counts v + 8 in bytes */
        if (t < 16)
            W(0) = cb_load32_be(block + 4 * t);
        else
            W(0) += small_sigma1(W(2)) + W(7) + small_sigma0(W(15));
        apply_round(v + (7 - t % 8), W(0) + cb_rom32(&constants[t]));
    }
    for (uint8_t i = 0; i < 8; i++)
        state[i] += v[i];
}

#endif
