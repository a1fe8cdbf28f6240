/* The group of Ed25519 (RFC 8032, 5.1). */
#ifndef CB_EDWARDS_H
#define CB_EDWARDS_H

#include "curves/f25519.h"

extern const cb_u256 cb_edwards_comb[15 * 3];

/* The encoding of sB, in constant time. */
void cb_edwards_multiply_base(uint8_t out[32], const cb_u256 s);
/* The encoding of sB - kA, for public numbers and a `k` below 2^253. False if `encoded_a` is no point, is
 * not reduced, or has a small order.
 */
bool cb_edwards_combine(uint8_t out[32], const cb_u256 s, const cb_u256 k, const uint8_t encoded_a[32]);

#endif
