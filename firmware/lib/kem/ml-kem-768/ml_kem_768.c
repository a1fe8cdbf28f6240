#include "ml_kem_768.h"

#include "lattice/ml_kem.h"

enum { K = 3 };

int cb_ml_kem_768_keygen(uint8_t public_key[1184], uint8_t secret_key[2400], const uint8_t seed[64])
{
    return cb_ml_kem_keygen(public_key, secret_key, seed, K);
}

int cb_ml_kem_768_encapsulate(uint8_t ciphertext[1088], uint8_t shared[32], const uint8_t public_key[1184],
                              const uint8_t coins[32])
{
    return cb_ml_kem_encapsulate(ciphertext, shared, public_key, coins, K);
}

int cb_ml_kem_768_decapsulate(uint8_t shared[32], const uint8_t ciphertext[1088],
                              const uint8_t secret_key[2400])
{
    return cb_ml_kem_decapsulate(shared, ciphertext, secret_key, K);
}
