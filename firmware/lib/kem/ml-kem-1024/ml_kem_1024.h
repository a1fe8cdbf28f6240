/* ML-KEM-1024 (FIPS 203). lattice/ml_kem.h describes the calls. */
#ifndef CB_ML_KEM_1024_H
#define CB_ML_KEM_1024_H

#include <stdint.h>

#define CB_ML_KEM_1024_SEED_BYTES 64
#define CB_ML_KEM_1024_COINS_BYTES 32
#define CB_ML_KEM_1024_SECRET_KEY_BYTES 3168
#define CB_ML_KEM_1024_PUBLIC_KEY_BYTES 1568
#define CB_ML_KEM_1024_CIPHERTEXT_BYTES 1568
#define CB_ML_KEM_1024_SHARED_BYTES 32

int cb_ml_kem_1024_keygen(uint8_t public_key[1568], uint8_t secret_key[3168], const uint8_t seed[64]);
int cb_ml_kem_1024_encapsulate(uint8_t ciphertext[1568], uint8_t shared[32], const uint8_t public_key[1568],
                               const uint8_t coins[32]);
int cb_ml_kem_1024_decapsulate(uint8_t shared[32], const uint8_t ciphertext[1568],
                               const uint8_t secret_key[3168]);

#endif
