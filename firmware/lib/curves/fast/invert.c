/* In place of ../modular_invert.c. */
#include "divide.h"

void cb_mod_invert(cb_u256 out, const cb_u256 a, const cb_u256_modulus *m)
{
    cb_u256 r;

    cb_u256_set(r, 1);
    cb_mod_to_montgomery(r, r, m);
    cb_mod_divide(out, r, a, m);
}
