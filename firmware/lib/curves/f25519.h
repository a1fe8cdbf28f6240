/* The field of 2^255 - 19, in constant time. An element is any 256-bit number; an output may be an input. */
#ifndef CB_F25519_H
#define CB_F25519_H

#include "u256.h"

/* The part that each implementation supplies. */
void cb_f25519_add(cb_u256 out, const cb_u256 a, const cb_u256 b);
void cb_f25519_subtract(cb_u256 out, const cb_u256 a, const cb_u256 b);
void cb_f25519_multiply(cb_u256 out, const cb_u256 a, const cb_u256 b);
void cb_f25519_square(cb_u256 out, const cb_u256 a);
/* out += a * 121666, which is (A + 2) / 4 of the curve. Here `out` is not `a`. */
void cb_f25519_add_times_a24(cb_u256 out, const cb_u256 a);

/* In f25519_powers.c. To the one number below the prime. */
void cb_f25519_reduce(cb_u256 a);
/* The power (p - 5) / 8, for square roots. Here `out` is not `a`. */
void cb_f25519_root_power(cb_u256 out, const cb_u256 a);
/* 0 gives 0. */
void cb_f25519_invert(cb_u256 out, const cb_u256 a);

#endif
