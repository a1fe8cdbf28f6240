#include "ml_kem_512.h"

#include "lattice/ml_kem.h"

enum { K = 2 };

int cb_ml_kem_512_keygen(uint8_t public_key[800], uint8_t secret_key[1632], const uint8_t seed[64])
{
    return cb_ml_kem_keygen(public_key, secret_key, seed, K);
}

int cb_ml_kem_512_encapsulate(uint8_t ciphertext[768], uint8_t shared[32], const uint8_t public_key[800],
                              const uint8_t coins[32])
{
    return cb_ml_kem_encapsulate(ciphertext, shared, public_key, coins, K);
}

int cb_ml_kem_512_decapsulate(uint8_t shared[32], const uint8_t ciphertext[768],
                              const uint8_t secret_key[1632])
{
    return cb_ml_kem_decapsulate(shared, ciphertext, secret_key, K);
}
