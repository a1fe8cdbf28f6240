/* The loops of the fast ML-KEM, which each CPU has in a form of its own (FIPS 203, 4.2 and 4.3).
 *
 * Coefficients are signed, and are reduced only as far as 16 bits need. Polynomials are aligned for words. No
 * time depends on a secret.
 */
#ifndef CB_ML_KEM_KERNELS_H
#define CB_ML_KEM_KERNELS_H

#include <stdint.h>

/* From coefficients between -q and q, to ones within 8.8q. From noise, they are within 7.6q. */
void cb_ml_kem_fast_ntt(int16_t f[256]);
/* sum += secret * known / R, for some constant R. One factor is from `ntt`, and the other has 12 bits. */
void cb_ml_kem_fast_multiply_add(int16_t sum[256], const int16_t secret[256], const int16_t known[256]);
/* Both take a sum of up to four products, and multiply it by R. Their results are within 5q and 1.3q. */
void cb_ml_kem_fast_inverse_ntt(int16_t f[256]);
void cb_ml_kem_fast_rescale(int16_t f[256]);

/* Algorithm 7, for one public, aligned block of SHAKE128. It stops early at `end`, and may write up to 7
 * coefficients beyond it. Returns the place of the next.
 */
int16_t *cb_ml_kem_fast_accept(int16_t *next, const int16_t *end, const uint8_t block[168]);
/* f += algorithm 8 of 64 * eta bytes, which are aligned for words. */
void cb_ml_kem_fast_add_noise(int16_t f[256], const uint8_t *bytes, uint8_t eta);

/* Widths of 1, 4, 5, 10 and 11 are compressed, and 12 is not. `pack` takes coefficients within 9.5q. */
void cb_ml_kem_fast_pack(uint8_t *out, const int16_t f[256], uint8_t width);
void cb_ml_kem_fast_unpack(int16_t f[256], const uint8_t *in, uint8_t width);

#endif
