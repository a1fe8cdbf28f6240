/* Multiples of the base point of Ed25519, by the comb of digits.h, in constant time. */
#ifndef CB_EDWARDS_COMB_H
#define CB_EDWARDS_COMB_H

#include "digits.h"
#include "fe25519.h"

/* Each row has (y + x) / 2, (y - x) / 2 and dxy. */
extern const cb_fe_packed cb_edwards_table[CB_COMB_BLOCKS * CB_COMB_ROWS * 3];

/* For an `s` below 2^255. */
void cb_edwards_signs_of(cb_signs *out, const cb_u256 s);
/* P = the neutral point. */
void cb_edwards_clear(cb_fe slots[EDWARDS_SLOTS]);
/* P = sB, for an `s` below 2^255. */
void cb_edwards_comb_multiply(cb_fe slots[EDWARDS_SLOTS], const cb_u256 s);

#endif
