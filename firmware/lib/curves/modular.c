#include "modular.h"

enum { WORDS = CB_U256_WORDS };

static void load(cb_u256 out, const cb_u256 constant)
{
    for (uint8_t count = WORDS; count; count--)
        *out++ = cb_word_rom(constant++);
}

cb_word cb_mod_is_reduced(const cb_u256 a, const cb_u256_modulus *m)
{
    cb_u256 difference;

    load(difference, m->value);
    return cb_u256_subtract(difference, a, difference);
}

void cb_mod_reduce_once(cb_u256 a, cb_word carry, const cb_u256_modulus *m)
{
    cb_u256 difference;

    load(difference, m->value);
    const cb_word borrow = cb_u256_subtract(difference, a, difference);
    cb_u256_copy_if(a, difference, carry | (borrow ^ 1));
}

void cb_mod_add(cb_u256 out, const cb_u256 a, const cb_u256 b, const cb_u256_modulus *m)
{
    cb_mod_reduce_once(out, cb_u256_add(out, a, b), m);
}

void cb_mod_subtract(cb_u256 out, const cb_u256 a, const cb_u256 b, const cb_u256_modulus *m)
{
    const cb_word mask = cb_word_mask(cb_u256_subtract(out, a, b));
    cb_u256 correction;

    for (uint8_t i = 0; i < WORDS; i++)
        correction[i] = cb_word_rom(&m->value[i]) & mask;
    cb_u256_add(out, out, correction);
}

void cb_mod_multiply(cb_u256 out, const cb_u256 a, const cb_u256 b, const cb_u256_modulus *m)
{
    const cb_word minus_inverse = cb_word_rom(&m->minus_inverse);
    cb_u512 product;

    if (a == b)
        cb_u256_square(product, a);
    else
        cb_u256_multiply(product, a, b);
    load(out, m->value);
    /* Each row clears a word, which then keeps the row's carry. */
    for (cb_word *row = product; row != product + WORDS; row++)
        *row = cb_u256_multiply_add(row, out, cb_word_low_product(*row, minus_inverse));
    cb_mod_add(out, product, product + WORDS, m);
}

void cb_mod_to_montgomery(cb_u256 out, const cb_u256 a, const cb_u256_modulus *m)
{
    cb_u256 factor;

    load(factor, m->r_squared);
    cb_mod_multiply(out, a, factor, m);
}

void cb_mod_from_montgomery(cb_u256 out, const cb_u256 a, const cb_u256_modulus *m)
{
    cb_u256 one;

    cb_u256_set(one, 1);
    cb_mod_multiply(out, a, one, m);
}
