/* SHA-512's compression function (FIPS 180-4, 6.4.2), with the schedule in a ring of 16 words. */
#include "sha_512.h"

#include <string.h>

#include "common/rom.h"
#include "common/word32.h"

CB_INLINE uint64_t ror(uint64_t x, uint8_t n)
{
    return x >> n | x << (64 - n);
}

#if CB_WORD32

/* `sum` XOR a rotation of `x`. In halves, each shift can be the operand of an XOR. */
CB_INLINE uint64_t xor_ror(uint64_t sum, uint64_t x, uint8_t n)
{
#if SIZE_MAX > UINT32_MAX
    return sum ^ ror(x, n);
#else
    const uint32_t low = (uint32_t)(x >> (n & 32)), high = (uint32_t)(x >> (~n & 32));
    const uint32_t new_low = (uint32_t)sum ^ low >> n % 32 ^ high << (32 - n % 32);

    return (uint64_t)((uint32_t)(sum >> 32) ^ high >> n % 32 ^ low << (32 - n % 32)) << 32 | new_low;
#endif
}

CB_INLINE uint64_t big_sigma(uint64_t x, uint8_t first, uint8_t second, uint8_t third)
{
    return xor_ror(xor_ror(ror(x, first), x, second), x, third);
}

CB_INLINE uint64_t small_sigma(uint64_t x, uint8_t first, uint8_t second, uint8_t shift)
{
    return xor_ror(xor_ror(x >> shift, x, first), x, second);
}

/* The working variables are renamed, not moved: in round `t`, variable `n` is v[(n - t) mod 8]. */
CB_NOINLINE void eight_rounds(uint64_t v[8], const uint64_t *w, const uint64_t *k)
{
    CB_UNROLLED
    for (unsigned t = 0; t < 8; t++) {
#define V(n) v[((n)-t) % 8]
        const uint64_t sum =
            big_sigma(V(4), 14, 18, 41) + (V(6) ^ (V(4) & (V(5) ^ V(6)))) + V(7) + w[t] + k[t];

        V(3) += sum;
        V(7) = sum + big_sigma(V(0), 28, 34, 39) + ((V(0) & V(1)) | (V(2) & (V(0) | V(1))));
    }
}

void cb_sha_512_compress(uint64_t state[8], const uint8_t block[128])
{
    uint64_t w[16], v[8];

    for (unsigned t = 0; t < 16; t++)
        w[t] = (uint64_t)cb_load32_be(block + 8 * t) << 32 | cb_load32_be(block + 8 * t + 4);
    memcpy(v, state, sizeof v);
    for (unsigned first = 0; first < 80; first += 16) {
        for (unsigned t = 0; first && t < 16; t++)
            w[t] += small_sigma(w[(t + 1) % 16], 1, 8, 7) + w[(t + 9) % 16] +
                    small_sigma(w[(t + 14) % 16], 19, 61, 6);
        eight_rounds(v, w, cb_sha_512_constants + first);
        eight_rounds(v, w + 8, cb_sha_512_constants + first + 8);
    }
    for (unsigned i = 0; i < 8; i++)
        state[i] += v[i];
}

#else

/* A 64-bit word takes a quarter of an AVR's registers, so each step is a function of its own. */
#define STEP CB_NOINLINE

/* The rotations are nested, so that each is a few bits more than a whole number of bytes to the left. */
STEP uint64_t big_sigma0(uint64_t x)
{
    return ror(x ^ ror(x ^ ror(x, 5), 6), 28);
}

STEP uint64_t big_sigma1(uint64_t x)
{
    return ror(x ^ ror(x ^ ror(x, 23), 4), 14);
}

STEP uint64_t small_sigma0(uint64_t x)
{
    return ror(x ^ ror(x, 7), 1) ^ x >> 7;
}

STEP uint64_t small_sigma1(uint64_t x)
{
    return ror(x ^ ror(x, 42), 19) ^ x >> 6;
}

STEP uint64_t choose(const uint64_t v[3])
{
    return v[2] ^ (v[0] & (v[1] ^ v[2]));
}

STEP uint64_t majority(const uint64_t v[3])
{
    return (v[0] & v[1]) | (v[2] & (v[0] | v[1]));
}

STEP void add(uint64_t *sum, uint64_t x)
{
    *sum += x;
}

CB_INLINE uint64_t constant(uint8_t t)
{
    uint64_t word;
    cb_rom_copy(&word, &cb_sha_512_constants[t], sizeof word);
    return word;
}

void cb_sha_512_compress(uint64_t state[8], const uint8_t block[128])
{
    uint64_t w[16], window[16];

    memcpy(window, state, 64);
    for (uint8_t t = 0; t < 80; t++) {
#define W(back) w[(uint8_t)(t - back) % 16]
        /* The working variables are v[0] to v[7], which slide down by a word each round. */
        uint64_t *v = window + (8 - t % 8), sum = constant(t);

        if (t % 8 == 0)
            memmove(v, window, 64);
        if (t < 16) {
            W(0) = (uint64_t)cb_load32_be(block + 8 * t) << 32 | cb_load32_be(block + 8 * t + 4);
        } else {
            add(&W(0), small_sigma1(W(2)));
            add(&W(0), W(7));
            add(&W(0), small_sigma0(W(15)));
        }
        add(&sum, W(0));
        add(&sum, v[7]);
        add(&sum, choose(v + 4));
        add(&sum, big_sigma1(v[4]));
        add(&v[3], sum);
        add(&sum, majority(v));
        add(&sum, big_sigma0(v[0]));
        v[-1] = sum;
    }
    for (uint8_t i = 0; i < 8; i++)
        add(&state[i], window[i]);
}

#endif
