/* sum = (sum + block + 2^128) * r, modulo 2^130 - 5. */
#include "poly1305.h"

#if CB_HAS_MUL64

/* A multiplier that ends early takes its full time for a factor with this bit, which no word of r has. */
#if defined(__arm__) && __ARM_ARCH < 6
#define BIAS (UINT32_C(1) << 29)
#else
#define BIAS 0
#endif

/* The upper three words of r are multiples of 4, and 2^130 counts as 5. So a product that would land four
 * words too high stays in its column if it takes 5/4 of its word of r. The bias adds the same excess to
 * each column: itself times the words of the sum.
 */
void cb_poly1305_blocks(cb_poly1305 *state, const uint8_t *in, size_t length)
{
    uint32_t factor[7], h[5]; /* Word j of the sum meets factor[3 + c - j] in column c. */

    CB_UNROLLED
    for (unsigned i = 0; i < 7; i++)
        factor[i] = (i < 3 ? state->r[i + 1] + (state->r[i + 1] >> 2) : state->r[i - 3]) | BIAS;
    for (; length; length -= 16, in += 16) {
        uint64_t carry = 0, words = 0;

        CB_UNROLLED
        for (unsigned j = 0; j < 4; j++, carry >>= 32) {
            carry += (uint64_t)state->sum[j] + cb_load32_aligned(in + 4 * j);
            words += h[j] = (uint32_t)carry;
        }
        h[4] = state->sum[4] + (uint32_t)carry + 1;

        carry = 0;
        CB_UNROLLED
        for (unsigned c = 0; c < 4; c++, carry >>= 32) {
            CB_UNROLLED
            for (unsigned j = 0; j < 4; j++)
                carry += cb_mul64(h[j], factor[3 + c - j]);
            if (c)
                carry += cb_mul32(h[4], factor[c - 1]) - h[4] * BIAS;
            carry -= words * BIAS;
            state->sum[c] = (uint32_t)carry;
        }
        const uint32_t top = (uint32_t)carry + cb_mul32(h[4], factor[3]) - h[4] * BIAS;

        carry = (top & ~UINT32_C(3)) + (top >> 2);
        CB_UNROLLED
        for (unsigned j = 0; j < 4; j++, carry >>= 32)
            state->sum[j] = (uint32_t)(carry += state->sum[j]);
        state->sum[4] = (top & 3) + (uint32_t)carry;
    }
}

#else

enum { WORDS = CB_POLY1305_WORDS };

void cb_poly1305_block(cb_poly1305 *state, const uint8_t block[16])
{
    cb_word product[2 * WORDS + 1] = {0}, *sum = state->sum, *high = product + WORDS;
    cb_double_word carry = 0;

    for (uint8_t i = 0; i <= WORDS; i++, carry >>= CB_WORD_BITS) {
        carry += (cb_double_word)sum[i] + (i < WORDS ? cb_word_load_le(block + CB_WORD_BYTES * i) : 1);
        high[i] = cb_words_multiply_add(product + i, state->r, (cb_word)carry, WORDS);
    }

    /* What lies above 2^130 counts five times: four times where it stands, and once two bits lower. */
    const cb_word top = high[0] & 3;
    high[0] ^= top;
    for (uint8_t i = 0; i < WORDS; i++, carry >>= CB_WORD_BITS) {
        const cb_word quarter = (cb_word)(high[i] >> 2 | high[i + 1] << (CB_WORD_BITS - 2));
        carry += (cb_double_word)product[i] + high[i] + quarter;
        sum[i] = (cb_word)carry;
    }
    sum[WORDS] = (cb_word)(carry + top);
}

#endif
