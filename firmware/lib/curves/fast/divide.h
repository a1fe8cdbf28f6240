#ifndef CB_DIVIDE_H
#define CB_DIVIDE_H

#include "curves/modular.h"

/* a / b modulo a prime, in constant time, or 0 if b is 0. Both are reduced, and `out` may be either. */
void cb_mod_divide(cb_u256 out, const cb_u256 a, const cb_u256 b, const cb_u256_modulus *m);

#endif
