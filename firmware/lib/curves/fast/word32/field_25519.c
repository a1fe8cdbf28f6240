/* An element is at most twice the prime. */
#include "curves/fast/fe25519.h"
#include "steps.h"

/* a + factor * b. The top word comes first, so that what lies above 2^255 starts the one chain of carries. */
CB_INLINE void add_multiple(uint32_t out[8], const uint32_t a[8], const uint32_t b[8], uint32_t factor)
{
    const uint64_t top = (factor == 1 ? b[7] : product_by_known(b[7], factor)) + a[7];
    uint32_t carry = cb_mul32((uint32_t)(top >> 31), 19);

    UNROLLED
    for (unsigned i = 0; i < 7; i++) {
        const uint64_t sum = (factor == 1 ? b[i] : product_by_known(b[i], factor)) + a[i] + carry;
        out[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    out[7] = ((uint32_t)top & 0x7fffffff) + carry;
}

CB_NOINLINE void add(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    add_multiple(out, a, b, 1);
}

CB_NOINLINE void add_a24(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    add_multiple(out, a, b, 121666);
}

/* After a borrow, to take 38 away is to add twice the prime. */
CB_NOINLINE void subtract(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    uint32_t difference[8];
    int64_t sum = -(int64_t)(38 & mask_of(subtract_words(difference, a, b)));

    UNROLLED
    for (unsigned i = 0; i < 8; i++, sum >>= 32) {
        sum += difference[i];
        out[i] = (uint32_t)sum;
    }
}

CB_NOINLINE void multiply(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    uint32_t product[16];

    multiply_words(product, a, b);
    add_multiple(out, product, product + 8, 38);
}

CB_NOINLINE void square(uint32_t out[8], const uint32_t a[8])
{
    uint32_t product[16];

    square_words(product, a);
    add_multiple(out, product, product + 8, 38);
}

#if CB_FE_WORDS > 8
void cb_fe25519_import(cb_fe *a)
{
    (void)a;
}

void cb_fe25519_export(cb_fe *a)
{
    (void)a;
}
#endif

#include "curves/fast/fe25519_formulas.inc"
