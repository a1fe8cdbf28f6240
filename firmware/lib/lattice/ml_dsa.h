/* ML-DSA (FIPS 204): pure, deterministic, and with an empty context. No output may overlap an input.
 *
 * It holds two polynomials at a time and makes the matrix again wherever it is needed, so the stack is the
 * same for every set of parameters.
 */
#ifndef CB_ML_DSA_H
#define CB_ML_DSA_H

#include <stddef.h>
#include <stdint.h>

/* A column of the standard's table 1. */
typedef struct {
    uint8_t k, l, eta, tau, omega;
    uint8_t gamma1_bits;
    uint8_t high_values;      /* (q - 1) / 2 gamma2 */
    uint8_t commitment_bytes; /* lambda / 4 */
} cb_ml_dsa_parameters;

/* The seed is 32 random bytes. Returns 0. */
int cb_ml_dsa_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[32],
                     const cb_ml_dsa_parameters *p);
/* It tries until a signature is safe to publish: four or five times on average, with no upper limit. Until
 * it returns, `signature` holds secrets. Returns 0.
 */
int cb_ml_dsa_sign(uint8_t *signature, const uint8_t *message, size_t length, const uint8_t *secret_key,
                   const cb_ml_dsa_parameters *p);
/* 0 if the signature is right, and else -1. */
int cb_ml_dsa_verify(const uint8_t *signature, const uint8_t *message, size_t length,
                     const uint8_t *public_key, const cb_ml_dsa_parameters *p);

#endif
