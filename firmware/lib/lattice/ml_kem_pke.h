/* K-PKE, the encryption within ML-KEM (FIPS 203, section 5). Each implementation supplies its three calls. */
#ifndef CB_ML_KEM_PKE_H
#define CB_ML_KEM_PKE_H

#include <stdbool.h>
#include <stddef.h>

#include "common/masks.h"

enum { CB_ML_KEM_Q = 3329, CB_ML_KEM_SEED = 32, CB_ML_KEM_ETA2 = 2 };

/* The width at which a polynomial is packed as it is. At any other it is compressed. */
enum { CB_ML_KEM_WHOLE = 12 };

/* Table 2. */
#define CB_ML_KEM_ETA1(k) ((k) == 2 ? 3 : 2)
#define CB_ML_KEM_U_WIDTH(k) ((k) == 4 ? 11 : 10)
#define CB_ML_KEM_V_WIDTH(k) ((k) == 4 ? 5 : 4)
#define CB_ML_KEM_VECTOR_BYTES(k) (384 * (size_t)(k))

/* Two numbers of 12 bits. */
CB_INLINE void cb_ml_kem_split(uint16_t pair[2], const uint8_t in[3])
{
    pair[0] = (uint16_t)(in[0] | (in[1] & 15) << 8);
    pair[1] = (uint16_t)(in[1] >> 4 | in[2] << 4);
}

/* Algorithm 13, from rho and sigma. */
void cb_ml_kem_make_vectors(uint8_t *t, uint8_t *s, const uint8_t rho[32], const uint8_t sigma[32],
                            uint8_t k);
/* Algorithm 14, with v as one more row. It writes to `out`, or if that is null compares with `received`.
 * Returns -1 if they differ, and else 0.
 */
int cb_ml_kem_encrypt(uint8_t *out, const uint8_t *received, const uint8_t *public_key,
                      const uint8_t message[32], const uint8_t coins[32], uint8_t k);
/* Algorithm 15. */
void cb_ml_kem_decrypt(uint8_t message[32], const uint8_t *ciphertext, const uint8_t *s, uint8_t k);

#endif
