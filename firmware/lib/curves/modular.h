/* Arithmetic modulo an odd number of up to 256 bits, in constant time. An output may be an input.
 * Values are below the modulus unless a function says otherwise, and R is 2^256.
 */
#ifndef CB_CURVES_MODULAR_H
#define CB_CURVES_MODULAR_H

#include "u256.h"

/* It is in CB_ROM. */
typedef struct {
    cb_u256 value;
    cb_u256 r_squared;
    cb_word minus_inverse; /* modulo a word */
} cb_u256_modulus;

/* 1 if `a`, which is any number, is below the modulus, and else 0. */
cb_word cb_mod_is_reduced(const cb_u256 a, const cb_u256_modulus *m);
/* For a + carry * R below twice the modulus. */
void cb_mod_reduce_once(cb_u256 a, cb_word carry, const cb_u256_modulus *m);
void cb_mod_add(cb_u256 out, const cb_u256 a, const cb_u256 b, const cb_u256_modulus *m);
void cb_mod_subtract(cb_u256 out, const cb_u256 a, const cb_u256 b, const cb_u256_modulus *m);
/* a * b / R, by Montgomery's method. One of the two may be any number. */
void cb_mod_multiply(cb_u256 out, const cb_u256 a, const cb_u256 b, const cb_u256_modulus *m);
/* a * R, for any number. */
void cb_mod_to_montgomery(cb_u256 out, const cb_u256 a, const cb_u256_modulus *m);
/* a / R, for any number. */
void cb_mod_from_montgomery(cb_u256 out, const cb_u256 a, const cb_u256_modulus *m);
/* R / a, for a prime modulus and an `a` that is not 0. */
void cb_mod_invert(cb_u256 out, const cb_u256 a, const cb_u256_modulus *m);

#endif
