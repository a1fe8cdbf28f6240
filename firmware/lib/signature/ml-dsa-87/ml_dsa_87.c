#include "ml_dsa_87.h"

#include "lattice/ml_dsa.h"

static const cb_ml_dsa_parameters parameters = {.k = 8,
                                                .l = 7,
                                                .eta = 2,
                                                .tau = 60,
                                                .omega = 75,
                                                .gamma1_bits = 19,
                                                .high_values = 16,
                                                .commitment_bytes = 64};

int cb_ml_dsa_87_keygen(uint8_t public_key[2592], uint8_t secret_key[4896], const uint8_t seed[32])
{
    return cb_ml_dsa_keygen(public_key, secret_key, seed, &parameters);
}

int cb_ml_dsa_87_sign(uint8_t signature[4627], const uint8_t *message, size_t length,
                      const uint8_t secret_key[4896])
{
    return cb_ml_dsa_sign(signature, message, length, secret_key, &parameters);
}

int cb_ml_dsa_87_verify(const uint8_t signature[4627], const uint8_t *message, size_t length,
                        const uint8_t public_key[2592])
{
    return cb_ml_dsa_verify(signature, message, length, public_key, &parameters);
}
