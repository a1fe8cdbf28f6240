#include "ml_dsa_44.h"

#include "lattice/ml_dsa.h"

static const cb_ml_dsa_parameters parameters = {.k = 4,
                                                .l = 4,
                                                .eta = 2,
                                                .tau = 39,
                                                .omega = 80,
                                                .gamma1_bits = 17,
                                                .high_values = 44,
                                                .commitment_bytes = 32};

int cb_ml_dsa_44_keygen(uint8_t public_key[1312], uint8_t secret_key[2560], const uint8_t seed[32])
{
    return cb_ml_dsa_keygen(public_key, secret_key, seed, &parameters);
}

int cb_ml_dsa_44_sign(uint8_t signature[2420], const uint8_t *message, size_t length,
                      const uint8_t secret_key[2560])
{
    return cb_ml_dsa_sign(signature, message, length, secret_key, &parameters);
}

int cb_ml_dsa_44_verify(const uint8_t signature[2420], const uint8_t *message, size_t length,
                        const uint8_t public_key[1312])
{
    return cb_ml_dsa_verify(signature, message, length, public_key, &parameters);
}
