/* The ring of ML-DSA (FIPS 204, 7.5). Coefficients are below q, and R is 2^32. No time depends on a secret.
 */
#ifndef CB_ML_DSA_RING_H
#define CB_ML_DSA_RING_H

#include "common/masks.h"

#define CB_ML_DSA_Q UINT32_C(8380417)
#define CB_ML_DSA_R UINT32_C(4193792) /* modulo q */

/* For a number below 2q. */
CB_INLINE uint32_t cb_ml_dsa_reduce_once(uint32_t a)
{
    a -= CB_ML_DSA_Q;
    return a + (CB_ML_DSA_Q & cb_sign_mask32(a));
}

/* secret * known / R, for any `secret`. */
uint32_t cb_ml_dsa_multiply(uint32_t secret, uint32_t known);
/* Its output is below 33q, and is for `multiply`. */
void cb_ml_dsa_ntt(uint32_t f[256]);
/* It also multiplies by R, which makes up for one `multiply`. */
void cb_ml_dsa_inverse_ntt(uint32_t f[256]);

#endif
