/* 2^256 is 38, so whatever carries out comes back in at the bottom. */
#include "f25519.h"

enum { WRAP = 38, HALF_OF_A24 = 60833 };

/* After a second carry the number is small, so there is no third. */
static void fold(cb_u256 a, cb_word carry)
{
    carry = cb_u256_add_small(a, cb_word_low_product(carry, WRAP));
    a[0] += WRAP & cb_word_mask(carry);
}

void cb_f25519_add(cb_u256 out, const cb_u256 a, const cb_u256 b)
{
    fold(out, cb_u256_add(out, a, b));
}

void cb_f25519_subtract(cb_u256 out, const cb_u256 a, const cb_u256 b)
{
    cb_word borrow = cb_u256_subtract(out, a, b);
    borrow = cb_u256_subtract_small(out, WRAP & cb_word_mask(borrow));
    out[0] -= WRAP & cb_word_mask(borrow);
}

static void reduce_product(cb_u256 out, cb_u512 product)
{
    cb_u256_copy(out, product);
    fold(out, cb_u256_multiply_add(out, product + CB_U256_WORDS, WRAP));
}

void cb_f25519_multiply(cb_u256 out, const cb_u256 a, const cb_u256 b)
{
    cb_u512 product;

    cb_u256_multiply(product, a, b);
    reduce_product(out, product);
}

void cb_f25519_square(cb_u256 out, const cb_u256 a)
{
    cb_u512 product;

    cb_u256_square(product, a);
    reduce_product(out, product);
}

/* Half of the factor fits the smallest word. */
void cb_f25519_add_times_a24(cb_u256 out, const cb_u256 a)
{
    cb_u512 product = {0};

    product[CB_U256_WORDS] = cb_u256_multiply_add(product, a, HALF_OF_A24);
    fold(product, cb_u256_multiply_add(product, product + CB_U256_WORDS, WRAP));
    cb_f25519_add(out, out, product);
    cb_f25519_add(out, out, product);
}
