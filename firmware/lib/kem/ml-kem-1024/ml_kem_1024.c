#include "ml_kem_1024.h"

#include "lattice/ml_kem.h"

enum { K = 4 };

int cb_ml_kem_1024_keygen(uint8_t public_key[1568], uint8_t secret_key[3168], const uint8_t seed[64])
{
    return cb_ml_kem_keygen(public_key, secret_key, seed, K);
}

int cb_ml_kem_1024_encapsulate(uint8_t ciphertext[1568], uint8_t shared[32], const uint8_t public_key[1568],
                               const uint8_t coins[32])
{
    return cb_ml_kem_encapsulate(ciphertext, shared, public_key, coins, K);
}

int cb_ml_kem_1024_decapsulate(uint8_t shared[32], const uint8_t ciphertext[1568],
                               const uint8_t secret_key[3168])
{
    return cb_ml_kem_decapsulate(shared, ciphertext, secret_key, K);
}
