/* SHA-512's compression function (FIPS 180-4, 6.4.2), with the schedule in a ring of 16 words. */
#include "sha_512.h"

#include <string.h>

#include "common/bytes.h"
#include "common/rom.h"

#ifdef __AVR__
/* A 64-bit word takes a quarter of its registers, so each step is a function of its own. */
#define STEP CB_NOINLINE
#else
#define STEP CB_INLINE
#endif

CB_INLINE uint64_t ror(uint64_t x, uint8_t n)
{
    return x >> n | x << (64 - n);
}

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
#ifdef __AVR__
    uint64_t word;
    cb_rom_copy(&word, &cb_sha_512_constants[t], sizeof word);
    return word;
#else
    return cb_sha_512_constants[t];
#endif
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
