/* What Poly1305 does once for each key. */
#include "poly1305.h"

#include <string.h>

enum { WORDS = CB_POLY1305_WORDS };

static const cb_word clamp[WORDS] CB_ROM = {CB_WORDS_OF(0x0fffffff), CB_WORDS_OF(0x0ffffffc),
                                            CB_WORDS_OF(0x0ffffffc), CB_WORDS_OF(0x0ffffffc)};

void cb_poly1305_init(cb_poly1305 *state, const uint8_t key[32])
{
    memset(state->sum, 0, sizeof state->sum);
    CB_UNROLLED
    for (uint8_t i = 0; i < WORDS; i++, key += CB_WORD_BYTES)
        state->r[i] = cb_word_load_le(key) & cb_word_rom(&clamp[i]);
    cb_copy_words(state->s, key, 16);
}

void cb_poly1305_final(const cb_poly1305 *state, uint8_t tag[16])
{
    /* The sum is at least 2^130 - 5 if adding 5 reaches 2^130. Then that is its remainder. */
    cb_double_word carry = 5;
    CB_UNROLLED
    for (uint8_t i = 0; i < WORDS; i++)
        carry = (carry + state->sum[i]) >> CB_WORD_BITS;
    carry = 5 & cb_word_mask((cb_word)(carry + state->sum[WORDS]) >> 2);

    CB_UNROLLED
    for (uint8_t i = 0; i < WORDS; i++, carry >>= CB_WORD_BITS) {
        carry += (cb_double_word)state->sum[i] + cb_word_load_le(state->s + CB_WORD_BYTES * i);
        cb_word_store_le(tag + CB_WORD_BYTES * i, (cb_word)carry);
    }
}
