/* Products, row by row. */
#include "u256.h"

enum { WORDS = CB_U256_WORDS };

cb_word cb_u256_multiply_add(cb_u256 out, const cb_u256 a, cb_word b)
{
    return cb_words_multiply_add(out, a, b, WORDS);
}

void cb_u256_multiply(cb_u512 out, const cb_u256 a, const cb_u256 b)
{
    cb_u256_set(out, 0);
    for (uint8_t count = WORDS; count; count--, out++)
        out[WORDS] = cb_words_multiply_add(out, a, *b++, WORDS);
}

/* Twice the products above the diagonal, and the diagonal. */
void cb_u256_square(cb_u512 out, const cb_u256 a)
{
    cb_double_word sum = 0;

    cb_u256_set(out, 0);
    out[2 * WORDS - 1] = 0;
    for (uint8_t i = 0; i < WORDS - 1; i++)
        out[WORDS + i] = cb_words_multiply_add(out + 2 * i + 1, a + i + 1, a[i], WORDS - 1 - i);
    for (uint8_t count = WORDS; count; count--, a++, out += 2) {
        const cb_double_word diagonal = cb_word_product(*a, *a);
        sum += (cb_double_word)out[0] + out[0] + (cb_word)diagonal;
        out[0] = (cb_word)sum;
        sum = (sum >> CB_WORD_BITS) + out[1] + out[1] + (diagonal >> CB_WORD_BITS);
        out[1] = (cb_word)sum;
        sum >>= CB_WORD_BITS;
    }
}
