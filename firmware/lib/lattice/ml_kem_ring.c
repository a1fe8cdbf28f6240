/* Algorithm numbers are those of FIPS 203. */
#include "ml_kem_ring.h"

#include "common/multiply.h"
#include "common/rom.h"

enum { Q = CB_ML_KEM_Q, MINUS_INVERSE = 3327, R_SQUARED = 1353, R_SQUARED_OVER_128 = 1441 };

/* secret * known / R, for a product below qR. */
static uint16_t multiply(uint16_t secret, uint16_t known)
{
    const uint32_t product = cb_mul16(secret, known);
    const uint16_t multiple = cb_mul16_low((uint16_t)product, MINUS_INVERSE);
    return cb_ml_kem_reduce_once((uint16_t)((product + cb_mul16(multiple, Q)) >> 16));
}

static void scale(uint16_t f[256], uint16_t factor)
{
    for (uint16_t *a = f; a != f + 256; a++)
        *a = multiply(*a, factor);
}

/* Algorithm 9. */
void cb_ml_kem_ntt(uint16_t f[256])
{
    const uint16_t *zetas = cb_ml_kem_zetas + 1;

    for (uint8_t distance = 128; distance >= 2; distance /= 2) {
        for (uint16_t *a = f; a != f + 256; a += distance) {
            const uint16_t zeta = cb_rom16(zetas++);
            for (uint16_t *b = a + distance, *end = b; a != end; a++, b++) {
                const uint16_t t = multiply(*b, zeta);
                *b = cb_ml_kem_reduce_once(*a + Q - t);
                *a = cb_ml_kem_reduce_once(*a + t);
            }
        }
    }
}

/* Algorithm 10. */
void cb_ml_kem_inverse_ntt(uint16_t f[256])
{
    const uint16_t *zetas = cb_ml_kem_zetas + 127;

    for (uint8_t distance = 2; distance; distance *= 2) {
        for (uint16_t *a = f; a != f + 256; a += distance) {
            const uint16_t zeta = cb_rom16(zetas--);
            for (uint16_t *b = a + distance, *end = b; a != end; a++, b++) {
                const uint16_t difference = *b + Q - *a;
                *a = cb_ml_kem_reduce_once(*a + *b);
                *b = multiply(difference, zeta);
            }
        }
    }
    scale(f, R_SQUARED_OVER_128);
}

void cb_ml_kem_rescale(uint16_t f[256])
{
    scale(f, R_SQUARED);
}

/* Algorithm 12. The gammas of two pairs are a zeta and its negative. */
void cb_ml_kem_multiply_add(uint16_t sum[2], const uint16_t secret[2], const uint16_t known[2], uint8_t pair)
{
    const uint16_t zeta = cb_rom16(&cb_ml_kem_zetas[64 + pair / 2]), gamma = pair % 2 ? Q - zeta : zeta;
    const uint16_t even = multiply(secret[0], known[0]) + multiply(multiply(secret[1], known[1]), gamma);
    const uint16_t odd = multiply(secret[0], known[1]) + multiply(secret[1], known[0]);

    sum[0] = cb_ml_kem_reduce_once(sum[0] + cb_ml_kem_reduce_once(even));
    sum[1] = cb_ml_kem_reduce_once(sum[1] + cb_ml_kem_reduce_once(odd));
}
