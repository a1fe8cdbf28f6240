/* An element is at most the prime. */
#include "curves/fast/fep256.h"
#include "steps.h"

/* Adds the prime if `bit` is 1. Returns the carry. */
CB_INLINE uint32_t add_prime_if(uint32_t out[8], const uint32_t a[8], uint32_t bit)
{
    const uint32_t mask = mask_of(bit), prime[8] = {mask, mask, mask, 0, 0, 0, bit, mask};
    return add_words(out, a, prime);
}

CB_INLINE void reduce_once(uint32_t out[8], uint32_t a[8], uint32_t carry)
{
    const uint32_t prime[8] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, 0, 0, 0, 1, UINT32_MAX};
    add_prime_if(out, a, subtract_words(a, a, prime) ^ carry);
}

CB_NOINLINE void add(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    uint32_t sum[8];
    reduce_once(out, sum, add_words(sum, a, b));
}

CB_NOINLINE void subtract(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    uint32_t difference[8];
    add_prime_if(out, difference, subtract_words(difference, a, b));
}

CB_NOINLINE void halve(uint32_t out[8], const uint32_t a[8])
{
    uint32_t even[9];

    even[8] = add_prime_if(even, a, a[0] & 1);
    UNROLLED
    for (unsigned i = 0; i < 8; i++)
        out[i] = even[i] >> 1 | even[i + 1] << 31;
}

/* Montgomery's reduction, as in ../../p256_field.c. */
CB_NOINLINE void reduce_product(uint32_t out[8], uint32_t t[16])
{
    int64_t sum = 0;

    UNROLLED
    for (unsigned i = 3; i < 16; i++, sum >>= 32) {
        sum += t[i];
        if (i < 11)
            sum += t[i - 3];
        if (i >= 6 && i < 14)
            sum += t[i - 6];
        if (i >= 7 && i < 15)
            sum -= t[i - 7];
        if (i >= 8)
            sum += t[i - 8];
        t[i] = (uint32_t)sum;
    }
    reduce_once(out, t + 8, (uint32_t)sum);
}

CB_NOINLINE void multiply(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    uint32_t product[16];

    multiply_words(product, a, b);
    reduce_product(out, product);
}

CB_NOINLINE void square(uint32_t out[8], const uint32_t a[8])
{
    uint32_t product[16];

    square_words(product, a);
    reduce_product(out, product);
}

#if CB_FE_WORDS > 8
void cb_fep256_import(cb_fe *a)
{
    (void)a;
}

void cb_fep256_export(cb_fe *a)
{
    (void)a;
}
#endif

#include "curves/fast/fep256_formulas.inc"
