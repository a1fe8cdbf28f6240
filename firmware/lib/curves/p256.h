/* The group of P-256 (NIST SP 800-186, 3.2.1.3). As bytes, numbers are big-endian and a point is x, then y.
 */
#ifndef CB_P256_H
#define CB_P256_H

#include "p256_field.h"

/* It is never the point at infinity. */
typedef struct {
    cb_u256 x, y;
} cb_p256_point;

extern const cb_u256_modulus cb_p256_order;
extern const cb_u256 cb_p256_comb[15 * 2];

/* False unless it is from 1 to n - 1. Only that answer is public. */
bool cb_p256_load_scalar(cb_u256 k, const uint8_t in[32]);
/* False unless both numbers are reduced, and are a point of the curve. */
bool cb_p256_load_point(cb_p256_point *p, const uint8_t in[64]);
/* Turns a coordinate into a plain number. */
void cb_p256_to_number(cb_u256 coordinate);

/* Each implementation supplies the next three.
 * p = kG and p = kp, in constant time, for k from 1 to n - 1.
 */
void cb_p256_multiply_base(cb_p256_point *p, const cb_u256 k);
void cb_p256_multiply_point(cb_p256_point *p, const cb_u256 k);
/* p += kG, for a public k below n. False if that is the point at infinity. */
bool cb_p256_add_base_multiple(cb_p256_point *p, const cb_u256 k);

/* 0, or -1 and a public key of zeros if the secret key is not from 1 to n - 1. */
int cb_p256_public_key(uint8_t public_key[64], const uint8_t secret_key[32]);

#endif
