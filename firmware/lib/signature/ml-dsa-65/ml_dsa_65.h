/* ML-DSA-65 (FIPS 204). lattice/ml_dsa.h describes the calls. */
#ifndef CB_ML_DSA_65_H
#define CB_ML_DSA_65_H

#include <stddef.h>
#include <stdint.h>

#define CB_ML_DSA_65_SEED_BYTES 32
#define CB_ML_DSA_65_SECRET_KEY_BYTES 4032
#define CB_ML_DSA_65_PUBLIC_KEY_BYTES 1952
#define CB_ML_DSA_65_SIGNATURE_BYTES 3309

int cb_ml_dsa_65_keygen(uint8_t public_key[1952], uint8_t secret_key[4032], const uint8_t seed[32]);
int cb_ml_dsa_65_sign(uint8_t signature[3309], const uint8_t *message, size_t length,
                      const uint8_t secret_key[4032]);
int cb_ml_dsa_65_verify(const uint8_t signature[3309], const uint8_t *message, size_t length,
                        const uint8_t public_key[1952]);

#endif
