/* Numbers of 256 bits. Every function takes the same time for all values, and an output may be an input. */
#ifndef CB_U256_H
#define CB_U256_H

#include <stdbool.h>

#include "common/words.h"

#define CB_U256_WORDS (256 / CB_WORD_BITS)

typedef cb_word cb_u256[CB_U256_WORDS];
typedef cb_word cb_u512[2 * CB_U256_WORDS];

/* A constant, from its 32-bit words with the highest first, as standards print it. */
#define CB_U256(h, g, f, e, d, c, b, a)                                                                      \
    {                                                                                                        \
        CB_WORDS_OF(a), CB_WORDS_OF(b), CB_WORDS_OF(c), CB_WORDS_OF(d), CB_WORDS_OF(e), CB_WORDS_OF(f),      \
            CB_WORDS_OF(g), CB_WORDS_OF(h)                                                                   \
    }

void cb_u256_set(cb_u256 out, cb_word small);
void cb_u256_copy(cb_u256 out, const cb_u256 a);
void cb_u256_load_le(cb_u256 out, const uint8_t in[32]);
void cb_u256_load_be(cb_u256 out, const uint8_t in[32]);
void cb_u256_store_le(uint8_t out[32], const cb_u256 a);
void cb_u256_store_be(uint8_t out[32], const cb_u256 a);

/* These give 1 or 0. The place of a bit is public. */
cb_word cb_u256_bit(const cb_u256 a, uint8_t place);
cb_word cb_u256_is_zero(const cb_u256 a);
/* Bits `column`, 64 + `column`, 128 + `column` and 192 + `column`, for a comb. */
uint8_t cb_u256_comb(const cb_u256 a, uint8_t column);

/* `condition` is 1 or 0. */
void cb_u256_copy_if(cb_u256 out, const cb_u256 a, cb_word condition);
void cb_u256_swap_if(cb_u256 a, cb_u256 b, cb_word condition);
/* Reads all 15 rows of `width` numbers in a CB_ROM table, and takes row `digit` - 1. For 0, `out` stays. */
void cb_u256_look_up(cb_u256 *out, const cb_u256 *table, uint8_t width, uint8_t digit);

/* These return the carry or the borrow. */
cb_word cb_u256_add(cb_u256 out, const cb_u256 a, const cb_u256 b);
cb_word cb_u256_subtract(cb_u256 out, const cb_u256 a, const cb_u256 b);
cb_word cb_u256_add_small(cb_u256 a, cb_word small);
cb_word cb_u256_subtract_small(cb_u256 a, cb_word small);

/* In u256_multiply.c. Here the output is apart from the inputs. `multiply_add` returns the word above it. */
cb_word cb_u256_multiply_add(cb_u256 out, const cb_u256 a, cb_word b);
void cb_u256_multiply(cb_u512 out, const cb_u256 a, const cb_u256 b);
void cb_u256_square(cb_u512 out, const cb_u256 a);

#endif
