/* The field of P-256, in constant time. An element is kept times 2^256 and below the prime, which is
 * 2^256 - 2^224 + 2^192 + 2^96 - 1. An output may be an input.
 */
#ifndef CB_P256_FIELD_H
#define CB_P256_FIELD_H

#include "modular.h"

extern const cb_u256_modulus cb_p256_prime;

/* The part that each implementation supplies. */
void cb_p256_add(cb_u256 out, const cb_u256 a, const cb_u256 b);
void cb_p256_subtract(cb_u256 out, const cb_u256 a, const cb_u256 b);
void cb_p256_multiply(cb_u256 out, const cb_u256 a, const cb_u256 b);
void cb_p256_square(cb_u256 out, const cb_u256 a);

#endif
