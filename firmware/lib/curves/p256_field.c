#include "p256_field.h"

/* The prime's terms are whole steps of 32 bits apart. */
enum { WORDS = CB_U256_WORDS, STEP = 32 / CB_WORD_BITS };

void cb_p256_add(cb_u256 out, const cb_u256 a, const cb_u256 b)
{
    cb_mod_add(out, a, b, &cb_p256_prime);
}

void cb_p256_subtract(cb_u256 out, const cb_u256 a, const cb_u256 b)
{
    cb_mod_subtract(out, a, b, &cb_p256_prime);
}

/* Montgomery's reduction, column by column. The prime is -1 modulo a word, so a low word is itself the
 * multiple of the prime that clears it, and the prime's other terms only add it to later columns.
 */
static void reduce_product(cb_u256 out, cb_u512 t)
{
    cb_signed_double_word sum = 0;

    for (uint8_t i = 3 * STEP; i < 2 * WORDS; i++, sum >>= CB_WORD_BITS) {
        const cb_word *column = t + i;

        sum += *column;
        if (i < WORDS + 3 * STEP)
            sum += column[-3 * STEP];
        if (i >= 6 * STEP && i < WORDS + 6 * STEP)
            sum += column[-6 * STEP];
        if (i >= 7 * STEP && i < WORDS + 7 * STEP)
            sum -= column[-7 * STEP];
        if (i >= WORDS)
            sum += column[-WORDS];
        t[i] = (cb_word)sum;
    }
    cb_u256_copy(out, t + WORDS);
    cb_mod_reduce_once(out, (cb_word)sum, &cb_p256_prime);
}

void cb_p256_multiply(cb_u256 out, const cb_u256 a, const cb_u256 b)
{
    cb_u512 product;

    cb_u256_multiply(product, a, b);
    reduce_product(out, product);
}

void cb_p256_square(cb_u256 out, const cb_u256 a)
{
    cb_u512 product;

    cb_u256_square(product, a);
    reduce_product(out, product);
}
