/* Sampling, packing, rounding and multiplying the polynomials of ML-DSA (FIPS 204, 7.1 to 7.4). */
#ifndef CB_ML_DSA_POLY_H
#define CB_ML_DSA_POLY_H

#include <stdbool.h>

#include "bits.h"
#include "keccak/sponge.h"
#include "ml_dsa.h"
#include "ml_dsa_ring.h"

enum { CB_ML_DSA_SEED = 32, CB_ML_DSA_DIGEST = 64, CB_ML_DSA_DROPPED_BITS = 13, CB_ML_DSA_T1_BITS = 10 };

/* Packed polynomials, one after another. A coefficient is offset - field * 2^shift. */
typedef struct {
    const uint8_t *bytes;
    uint32_t offset;
    uint8_t width, shift;
} cb_ml_dsa_vector;

/* The places of its coefficients that are not 0. A bit of `signs` is set for each that is -1. */
typedef struct {
    uint8_t count;
    uint8_t signs[8];
    uint8_t places[60];
} cb_ml_dsa_challenge;

CB_INLINE size_t cb_ml_dsa_packed_bytes(uint8_t count, uint8_t width)
{
    return 32 * (size_t)count * width;
}

/* s1 and s2, which follow each other in a secret key; and the masks y or the responses z of a signature. */
void cb_ml_dsa_secret_vector(cb_ml_dsa_vector *s, const uint8_t *secret_key, const cb_ml_dsa_parameters *p);
void cb_ml_dsa_response_vector(cb_ml_dsa_vector *z, const uint8_t *signature, const cb_ml_dsa_parameters *p);

void cb_ml_dsa_unpack(uint32_t f[256], const cb_ml_dsa_vector *v, uint8_t index);
/* Whether any coefficient is `bound` or more from 0. Only that answer is public. */
bool cb_ml_dsa_reaches(const uint32_t f[256], uint32_t bound);

/* Starts SHAKE256 on these bytes. */
void cb_ml_dsa_hash_begin(cb_sponge *sponge, const uint8_t *in, size_t length);
/* mu, from the hash of the public key. `out` may be that. */
void cb_ml_dsa_hash_message(uint8_t out[64], const uint8_t key_hash[64], const uint8_t *message,
                            size_t length);
void cb_ml_dsa_hash_public_key(uint8_t out[64], const uint8_t *public_key, const cb_ml_dsa_parameters *p);

/* sum = one row of A times v, for a public seed. */
void cb_ml_dsa_matrix_row(uint32_t sum[256], uint32_t scratch[256], const uint8_t seed[32], uint8_t row,
                          const cb_ml_dsa_vector *v, uint8_t columns);
/* For a public commitment. */
void cb_ml_dsa_sample_challenge(cb_ml_dsa_challenge *c, const uint8_t *commitment,
                                const cb_ml_dsa_parameters *p);
/* sum += c * v[index], or its negative. The challenge has so few terms that additions cost less than
 * transforms, and they need no second array.
 */
void cb_ml_dsa_add_challenge_product(uint32_t sum[256], const cb_ml_dsa_challenge *c,
                                     const cb_ml_dsa_vector *v, uint8_t index, bool negated);

uint32_t cb_ml_dsa_gamma2(const cb_ml_dsa_parameters *p);
/* Returns the high part of `*a`, and leaves the low part there, modulo q. */
uint8_t cb_ml_dsa_decompose(uint32_t *a, const cb_ml_dsa_parameters *p);
/* Packs and absorbs a polynomial of high parts, and spoils it. */
void cb_ml_dsa_absorb_high_parts(cb_sponge *sponge, uint32_t f[256], const cb_ml_dsa_parameters *p);

#endif
