/* ML-KEM-768 (FIPS 203). lattice/ml_kem.h describes the calls. */
#ifndef CB_ML_KEM_768_H
#define CB_ML_KEM_768_H

#include <stdint.h>

#define CB_ML_KEM_768_SEED_BYTES 64
#define CB_ML_KEM_768_COINS_BYTES 32
#define CB_ML_KEM_768_SECRET_KEY_BYTES 2400
#define CB_ML_KEM_768_PUBLIC_KEY_BYTES 1184
#define CB_ML_KEM_768_CIPHERTEXT_BYTES 1088
#define CB_ML_KEM_768_SHARED_BYTES 32

int cb_ml_kem_768_keygen(uint8_t public_key[1184], uint8_t secret_key[2400], const uint8_t seed[64]);
int cb_ml_kem_768_encapsulate(uint8_t ciphertext[1088], uint8_t shared[32], const uint8_t public_key[1184],
                              const uint8_t coins[32]);
int cb_ml_kem_768_decapsulate(uint8_t shared[32], const uint8_t ciphertext[1088],
                              const uint8_t secret_key[2400]);

#endif
