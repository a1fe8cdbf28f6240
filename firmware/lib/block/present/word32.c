/* PRESENT with eight look-ups a round. words.h describes the state. */
#include "present_word32.h"

#include "words.h"

enum { ROUNDS = 31 };

CB_INLINE void load(uint32_t s[2], const uint8_t in[8])
{
    s[0] = cb_load32_be(in + 4), s[1] = cb_load32_be(in);
    interleave(s);
}

CB_INLINE void store(uint8_t out[8], uint32_t s[2])
{
    interleave(s);
    cb_store32_be(out, s[1]);
    cb_store32_be(out + 4, s[0]);
}

/* Of the low bytes of a, b, c and d, each `step` places above the last. */
CB_INLINE uint32_t look_up(const uint32_t table[256], uint8_t step, uint32_t a, uint32_t b, uint32_t c,
                           uint32_t d)
{
    return table[a & 0xff] ^ table[b & 0xff] << step ^ table[c & 0xff] << 2 * step ^
           table[d & 0xff] << 3 * step;
}

void cb_present_encrypt(const cb_present_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    const uint32_t *key = ctx->round_keys;
    uint32_t s[2];

    load(s, in);
    for (; key != ctx->round_keys + 2 * ROUNDS; key += 2) {
        const uint32_t even = s[0] ^ key[0], odd = s[1] ^ key[1];
        s[0] = look_up(cb_present_forward, 2, even, odd, even >> 16, odd >> 16);
        s[1] = look_up(cb_present_forward, 2, even >> 8, odd >> 8, even >> 24, odd >> 24);
    }
    s[0] ^= key[0], s[1] ^= key[1];
    store(out, s);
}

/* The last round undoes a permutation too many, and so it ends with one. */
void cb_present_decrypt(const cb_present_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    const uint32_t *key = ctx->round_keys + 2 * ROUNDS;
    uint32_t s[2];

    load(s, in);
    s[0] = unshuffle(s[0]), s[1] = unshuffle(s[1]);
    for (; key != ctx->round_keys; key -= 2) {
        const uint32_t low = s[0] ^ key[0], high = s[1] ^ key[1];
        s[0] = look_up(cb_present_backward, 1, low, low >> 16, high, high >> 16);
        s[1] = look_up(cb_present_backward, 1, low >> 8, low >> 24, high >> 8, high >> 24);
    }
    s[0] = shuffle(s[0] ^ key[0]), s[1] = shuffle(s[1] ^ key[1]);
    store(out, s);
}
