/* ML-DSA-87 (FIPS 204). lattice/ml_dsa.h describes the calls. */
#ifndef CB_ML_DSA_87_H
#define CB_ML_DSA_87_H

#include <stddef.h>
#include <stdint.h>

#define CB_ML_DSA_87_SEED_BYTES 32
#define CB_ML_DSA_87_SECRET_KEY_BYTES 4896
#define CB_ML_DSA_87_PUBLIC_KEY_BYTES 2592
#define CB_ML_DSA_87_SIGNATURE_BYTES 4627

int cb_ml_dsa_87_keygen(uint8_t public_key[2592], uint8_t secret_key[4896], const uint8_t seed[32]);
int cb_ml_dsa_87_sign(uint8_t signature[4627], const uint8_t *message, size_t length,
                      const uint8_t secret_key[4896]);
int cb_ml_dsa_87_verify(const uint8_t signature[4627], const uint8_t *message, size_t length,
                        const uint8_t public_key[2592]);

#endif
