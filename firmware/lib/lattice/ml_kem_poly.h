/* Sampling, packing and multiplying the polynomials of ML-KEM (FIPS 203, 4.2). */
#ifndef CB_ML_KEM_POLY_H
#define CB_ML_KEM_POLY_H

#include <stdbool.h>

#include "ml_kem_ring.h"

/* It writes 32 * width bytes, and `out` may be the memory of `f`. */
void cb_ml_kem_pack(uint8_t *out, const uint16_t f[256], uint8_t width);
/* Adds to `f`. */
void cb_ml_kem_add_unpacked(uint16_t f[256], const uint8_t *in, uint8_t width);

/* f += SamplePolyCBD(PRF(seed, nonce)) */
void cb_ml_kem_add_noise(uint16_t f[256], const uint8_t seed[32], uint8_t nonce, uint8_t eta);
/* sum += f * A[row][column] / R, for a public seed. */
void cb_ml_kem_add_matrix_product(uint16_t sum[256], const uint16_t f[256], const uint8_t seed[32],
                                  uint8_t row, uint8_t column);
/* sum += f * packed / R, where one of the two is public. */
void cb_ml_kem_add_packed_product(uint16_t sum[256], const uint16_t f[256], const uint8_t packed[384],
                                  bool is_packed_secret);

#endif
