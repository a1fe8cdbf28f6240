/* The ring's kernels for a 32-bit CPU. A pass makes two layers of a transform. Algorithm numbers are those of
 * FIPS 203.
 */
#include "common/multiply.h"
#include "fractions.h"
#include "kernels.h"
#include "lattice/ml_kem_pke.h"
#include "lattice/ml_kem_zetas.h"

#define FRACTION(z) ((uint32_t)CB_ML_KEM_FRACTION(z))
#define LISTED(z) FRACTION(z),
static const uint32_t fractions[128] = {CB_ML_KEM_ZETAS(LISTED)};

CB_INLINE int32_t multiply(int32_t secret, uint32_t fraction)
{
    const int32_t top = (int32_t)cb_mul32((uint32_t)secret, fraction) >> 16;
    return (int32_t)(cb_mul32((uint32_t)top, CB_ML_KEM_Q) + 0x8000) >> 16;
}

CB_INLINE void forward_pass(int16_t f[256], unsigned distance)
{
    const uint32_t *outer = fractions + 64 / distance, *inner = outer + 64 / distance;

    for (int16_t *a = f; a != f + 256; a += 3 * distance, outer++, inner += 2) {
        for (const int16_t *end = a + distance; a != end; a++) {
            const int32_t t2 = multiply(a[2 * distance], *outer), t3 = multiply(a[3 * distance], *outer);
            const int32_t t1 = multiply(a[distance] + t3, inner[0]),
                          t4 = multiply(a[distance] - t3, inner[1]);
            const int32_t low = a[0] + t2, high = a[0] - t2;

            a[0] = (int16_t)(low + t1);
            a[distance] = (int16_t)(low - t1);
            a[2 * distance] = (int16_t)(high + t4);
            a[3 * distance] = (int16_t)(high - t4);
        }
    }
}

/* Algorithm 9. Each layer adds at most q/2. */
void cb_ml_kem_fast_ntt(int16_t f[256])
{
    for (int16_t *a = f; a != f + 128; a += 2) {
        const int32_t t0 = multiply(a[128], FRACTION(CB_ML_KEM_FIRST_ZETA));
        const int32_t t1 = multiply(a[129], FRACTION(CB_ML_KEM_FIRST_ZETA));

        a[128] = (int16_t)(a[0] - t0), a[129] = (int16_t)(a[1] - t1);
        a[0] = (int16_t)(a[0] + t0), a[1] = (int16_t)(a[1] + t1);
    }
    forward_pass(f, 32);
    forward_pass(f, 8);
    forward_pass(f, 2);
}

/* The sum of all four would outgrow 16 bits in the next pass, so it is reduced if `reduces`. */
CB_INLINE void inverse_pass(int16_t f[256], unsigned distance, int reduces)
{
    const uint32_t *outer = fractions + 128 / distance - 1, *inner = outer + 128 / distance;

    for (int16_t *a = f; a != f + 256; a += 3 * distance, outer--, inner -= 2) {
        for (const int16_t *end = a + distance; a != end; a++) {
            const int32_t low = a[0] + a[distance], high = a[2 * distance] + a[3 * distance];
            const int32_t t1 = multiply(a[distance] - a[0], inner[0]);
            const int32_t t3 = multiply(a[3 * distance] - a[2 * distance], inner[-1]);

            a[0] = (int16_t)(reduces ? multiply(low + high, FRACTION(1)) : low + high);
            a[distance] = (int16_t)(t1 + t3);
            a[2 * distance] = (int16_t)multiply(high - low, *outer);
            a[3 * distance] = (int16_t)multiply(t3 - t1, *outer);
        }
    }
}

/* Algorithm 10. The passes leave coefficients within 8q, q and 4q. */
void cb_ml_kem_fast_inverse_ntt(int16_t f[256])
{
    inverse_pass(f, 2, 0);
    inverse_pass(f, 8, 1);
    inverse_pass(f, 32, 0);
    for (int16_t *a = f; a != f + 128; a++) {
        const int32_t sum = a[128] + a[0], difference = a[128] - a[0];

        a[0] = (int16_t)multiply(sum, FRACTION(CB_ML_KEM_R_OVER_128));
        a[128] = (int16_t)multiply(difference,
                                   FRACTION(CB_ML_KEM_R_OVER_128 * CB_ML_KEM_FIRST_ZETA % CB_ML_KEM_Q));
    }
}

void cb_ml_kem_fast_rescale(int16_t f[256])
{
    for (int16_t *a = f; a != f + 256; a += 2) {
        a[0] = (int16_t)multiply(a[0], FRACTION(CB_ML_KEM_R));
        a[1] = (int16_t)multiply(a[1], FRACTION(CB_ML_KEM_R));
    }
}

CB_INLINE int32_t reduced_products(int32_t secret0, int32_t known0, int32_t secret1, int32_t known1)
{
    const uint32_t sum =
        cb_mul32((uint32_t)secret0, (uint32_t)known0) + cb_mul32((uint32_t)secret1, (uint32_t)known1);
    return multiply((int32_t)sum, CB_ML_KEM_INVERSE_OF_Q);
}

/* Algorithm 12. */
CB_INLINE void multiply_add_pair(int16_t sum[2], const int16_t secret[2], const int16_t known[2],
                                 uint32_t gamma)
{
    const int32_t even = reduced_products(secret[0], known[0], secret[1], multiply(known[1], gamma));
    const int32_t odd = reduced_products(secret[0], known[1], secret[1], known[0]);

    sum[0] = (int16_t)(sum[0] + even);
    sum[1] = (int16_t)(sum[1] + odd);
}

/* The gammas of two pairs are a zeta and its negative. */
void cb_ml_kem_fast_multiply_add(int16_t sum[256], const int16_t secret[256], const int16_t known[256])
{
    for (unsigned n = 64; n < 128; n++, sum += 4, secret += 4, known += 4) {
        multiply_add_pair(sum, secret, known, fractions[n]);
        multiply_add_pair(sum + 2, secret + 2, known + 2, 0 - fractions[n]);
    }
}
