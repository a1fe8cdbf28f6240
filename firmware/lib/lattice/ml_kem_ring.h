/* The ring of ML-KEM (FIPS 203, 4.3). Coefficients are below q, and R is 2^16. No time depends on a secret.
 */
#ifndef CB_ML_KEM_RING_H
#define CB_ML_KEM_RING_H

#include "ml_kem_pke.h"

/* For a number below 2q. */
CB_INLINE uint16_t cb_ml_kem_reduce_once(uint16_t a)
{
    a -= CB_ML_KEM_Q;
    return a + (CB_ML_KEM_Q & cb_sign_mask16(a));
}

extern const uint16_t cb_ml_kem_zetas[128];

void cb_ml_kem_ntt(uint16_t f[256]);
/* These two also multiply by R, which makes up for `multiply_add`. */
void cb_ml_kem_inverse_ntt(uint16_t f[256]);
void cb_ml_kem_rescale(uint16_t f[256]);
/* sum += secret * known / R, for the pair of coefficients with this number, from 0 to 127. */
void cb_ml_kem_multiply_add(uint16_t sum[2], const uint16_t secret[2], const uint16_t known[2], uint8_t pair);

#endif
