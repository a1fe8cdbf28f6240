/* ML-KEM (FIPS 203) for k = 2, 3 or 4. No output may overlap an input. */
#ifndef CB_ML_KEM_H
#define CB_ML_KEM_H

#include <stdint.h>

/* The seed is 64 random bytes: d, and then z. Returns 0. */
int cb_ml_kem_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[64], uint8_t k);
/* The coins are 32 new random bytes. Returns 0; or -1 and zeros if a number in the key is not reduced. */
int cb_ml_kem_encapsulate(uint8_t *ciphertext, uint8_t shared[32], const uint8_t *public_key,
                          const uint8_t coins[32], uint8_t k);
/* Returns 0; or -1 and zeros if the key does not match the hash in it. A changed ciphertext gets no error,
 * but a shared secret that nobody else has.
 */
int cb_ml_kem_decapsulate(uint8_t shared[32], const uint8_t *ciphertext, const uint8_t *secret_key,
                          uint8_t k);

#endif
