#include "ml_dsa_65.h"

#include "lattice/ml_dsa.h"

static const cb_ml_dsa_parameters parameters = {.k = 6,
                                                .l = 5,
                                                .eta = 4,
                                                .tau = 49,
                                                .omega = 55,
                                                .gamma1_bits = 19,
                                                .high_values = 16,
                                                .commitment_bytes = 48};

int cb_ml_dsa_65_keygen(uint8_t public_key[1952], uint8_t secret_key[4032], const uint8_t seed[32])
{
    return cb_ml_dsa_keygen(public_key, secret_key, seed, &parameters);
}

int cb_ml_dsa_65_sign(uint8_t signature[3309], const uint8_t *message, size_t length,
                      const uint8_t secret_key[4032])
{
    return cb_ml_dsa_sign(signature, message, length, secret_key, &parameters);
}

int cb_ml_dsa_65_verify(const uint8_t signature[3309], const uint8_t *message, size_t length,
                        const uint8_t public_key[1952])
{
    return cb_ml_dsa_verify(signature, message, length, public_key, &parameters);
}
