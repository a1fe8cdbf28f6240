/* ML-DSA-44 (FIPS 204). lattice/ml_dsa.h describes the calls. */
#ifndef CB_ML_DSA_44_H
#define CB_ML_DSA_44_H

#include <stddef.h>
#include <stdint.h>

#define CB_ML_DSA_44_SEED_BYTES 32
#define CB_ML_DSA_44_SECRET_KEY_BYTES 2560
#define CB_ML_DSA_44_PUBLIC_KEY_BYTES 1312
#define CB_ML_DSA_44_SIGNATURE_BYTES 2420

int cb_ml_dsa_44_keygen(uint8_t public_key[1312], uint8_t secret_key[2560], const uint8_t seed[32]);
int cb_ml_dsa_44_sign(uint8_t signature[2420], const uint8_t *message, size_t length,
                      const uint8_t secret_key[2560]);
int cb_ml_dsa_44_verify(const uint8_t signature[2420], const uint8_t *message, size_t length,
                        const uint8_t public_key[1312]);

#endif
