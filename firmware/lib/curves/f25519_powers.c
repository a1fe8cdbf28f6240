/* What the field of 2^255 - 19 needs only once or twice in an operation. */
#include "f25519.h"

static cb_word take_top_bit(cb_u256 a)
{
    const cb_word top = cb_u256_bit(a, 255);
    a[CB_U256_WORDS - 1] &= (cb_word)-1 >> 1;
    return top;
}

void cb_f25519_reduce(cb_u256 a)
{
    cb_u256 less_prime;

    cb_u256_add_small(a, 19 & cb_word_mask(take_top_bit(a)));
    cb_u256_copy(less_prime, a);
    cb_u256_add_small(less_prime, 19);
    cb_u256_copy_if(a, less_prime, take_top_bit(less_prime));
}

static void square_and_multiply(cb_u256 out, uint8_t squarings, const cb_u256 factor)
{
    while (squarings--)
        cb_f25519_square(out, out);
    cb_f25519_multiply(out, out, factor);
}

/* The exponent is 250 ones, and then 01. A run of ones is doubled or lengthened by each bit of 250. */
void cb_f25519_root_power(cb_u256 out, const cb_u256 a)
{
    enum { ONES = 250 };
    cb_u256 half;

    cb_u256_copy(out, a);
    for (uint8_t place = 7; place; place--) {
        cb_u256_copy(half, out);
        square_and_multiply(out, ONES >> place, half);
        if (ONES >> (place - 1) & 1)
            square_and_multiply(out, 1, a);
    }
    square_and_multiply(out, 2, a);
}

/* p - 2 is that exponent, and then 011. */
void cb_f25519_invert(cb_u256 out, const cb_u256 a)
{
    cb_u256 power;

    cb_f25519_root_power(power, a);
    square_and_multiply(power, 2, a);
    square_and_multiply(power, 1, a);
    cb_u256_copy(out, power);
}
