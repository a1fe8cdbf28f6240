/* PRESENT's round keys, in the forms that words.h describes. */
#include "present_word32.h"

#include "words.h"

enum { ROUNDS = 31 };

/* The key register is k[0] to k[3], the most significant first. An 80-bit key ends in the top half of k[2].
 */
CB_INLINE void update(uint32_t k[4], uint32_t round)
{
#if CB_PRESENT_KEY_BITS == 80
    const uint32_t top = k[1] << 29 | k[2] >> 3 | k[0] >> 19;
    k[2] = (k[1] >> 3 << 16) ^ round << 31;
    k[1] = (k[0] << 13 | k[1] >> 19) ^ round >> 1;
    k[0] = (uint32_t)cb_present_sbox[top >> 28] << 28 | (top & 0x0fffffff);
#else
    const uint32_t top = k[1] << 29 | k[2] >> 3, second = k[2] << 29 | k[3] >> 3;
    k[2] = (k[3] << 29 | k[0] >> 3) ^ round << 30;
    k[3] = k[0] << 29 | k[1] >> 3;
    k[1] = second ^ round >> 2;
    k[0] = (uint32_t)cb_present_sbox[top >> 28] << 28 | (uint32_t)cb_present_sbox[top >> 24 & 15] << 24 |
           (top & 0x00ffffff);
#endif
}

void cb_present_key_setup(cb_present_ctx *ctx, const uint8_t key[CB_PRESENT_KEY_BITS / 8])
{
#if CB_PRESENT_KEY_BITS == 80
    uint32_t k[4] = {cb_load32_be(key), cb_load32_be(key + 4), (uint32_t)cb_load16_be(key + 8) << 16, 0};
#else
    uint32_t k[4] = {cb_load32_be(key), cb_load32_be(key + 4), cb_load32_be(key + 8), cb_load32_be(key + 12)};
#endif
    uint32_t *round_key = ctx->round_keys;

    for (uint32_t round = 1; round <= ROUNDS + 1; round++, round_key += 2) {
        round_key[0] = k[1], round_key[1] = k[0];
        interleave(round_key);
        update(k, round);
    }
}

void cb_present_decrypt_key_setup(cb_present_ctx *ctx, const uint8_t key[CB_PRESENT_KEY_BITS / 8])
{
    cb_present_key_setup(ctx, key);
    for (uint32_t *word = ctx->round_keys; word != ctx->round_keys + 2 * (ROUNDS + 1); word += 2)
        word[0] = unshuffle(word[0]), word[1] = unshuffle(word[1]);
}
