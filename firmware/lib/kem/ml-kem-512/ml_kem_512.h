/* ML-KEM-512 (FIPS 203). lattice/ml_kem.h describes the calls. */
#ifndef CB_ML_KEM_512_H
#define CB_ML_KEM_512_H

#include <stdint.h>

#define CB_ML_KEM_512_SEED_BYTES 64
#define CB_ML_KEM_512_COINS_BYTES 32
#define CB_ML_KEM_512_SECRET_KEY_BYTES 1632
#define CB_ML_KEM_512_PUBLIC_KEY_BYTES 800
#define CB_ML_KEM_512_CIPHERTEXT_BYTES 768
#define CB_ML_KEM_512_SHARED_BYTES 32

int cb_ml_kem_512_keygen(uint8_t public_key[800], uint8_t secret_key[1632], const uint8_t seed[64]);
int cb_ml_kem_512_encapsulate(uint8_t ciphertext[768], uint8_t shared[32], const uint8_t public_key[800],
                              const uint8_t coins[32]);
int cb_ml_kem_512_decapsulate(uint8_t shared[32], const uint8_t ciphertext[768],
                              const uint8_t secret_key[1632]);

#endif
