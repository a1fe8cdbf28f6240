/* sum = (sum + block + 2^128) * r, modulo 2^130 - 5. */
#include "poly1305.h"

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
