/* The field of 2^255 - 19, and the slots of fe25519_formulas.inc. */
#ifndef CB_FE25519_H
#define CB_FE25519_H

#include "fe.h"

/* The ladder has the points (P_X : P_Z) and (Q_X : Q_Z), whose difference is (BASE : 1). */
#define P_X 1
#define P_Z 2
#define T_0 3
#define Q_X 4
#define Q_Z 5
#define BASE 6
#define T_1 7
#define T_2 8
#define LADDER_SLOTS 9

/* An Edwards point is (P_X : P_Y : P_Z), with P_E P_H = P_X P_Y / P_Z. */
#define P_Y 4
#define P_E 5
#define P_H 6
/* A point to add is y + x, y - x, 2dxy and 2, times any factor. In the comb's table that factor is 1/2. */
#define Q_SUM 7
#define Q_DIFFERENCE 8
#define Q_PRODUCT 9
#define Q_SCALE 10
#define EDWARDS_SLOTS 11

#ifndef __ASSEMBLER__

cb_formula cb_fe25519_add, cb_fe25519_subtract, cb_fe25519_multiply, cb_fe25519_square;
cb_formula cb_ladder_step, cb_ladder_double;
cb_formula cb_edwards_double, cb_edwards_add, cb_edwards_scale, cb_edwards_to_addend;

/* A number to import is below 2^255. */
#if CB_FE_WORDS == 8
#define cb_fe25519_import(a) ((void)(a))
#define cb_fe25519_export(a) ((void)(a))
#else
void cb_fe25519_import(cb_fe *a);
void cb_fe25519_export(cb_fe *a);
#endif

extern const cb_u256_modulus cb_fe25519_prime;

void cb_fe25519_set(cb_fe *out, uint8_t small);
/* It ignores bit 255. */
void cb_fe25519_load(cb_fe *out, const uint8_t in[32]);
/* These two give the number below the prime. A division by 0 gives 0. */
void cb_fe25519_reduce(cb_u256 out, const cb_fe *a);
void cb_fe25519_divide(cb_u256 out, const cb_fe *a, const cb_fe *b);

#endif
#endif
