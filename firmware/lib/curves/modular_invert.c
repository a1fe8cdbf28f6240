#include "modular.h"

/* By Fermat's theorem. The exponent is public. */
void cb_mod_invert(cb_u256 out, const cb_u256 a, const cb_u256_modulus *m)
{
    cb_u256 base, exponent;
    uint8_t place = 255;

    cb_rom_copy(exponent, m->value, sizeof exponent);
    cb_u256_subtract_small(exponent, 2);
    cb_mod_to_montgomery(base, a, m);
    cb_u256_set(out, 1);
    cb_mod_to_montgomery(out, out, m);
    do {
        cb_mod_multiply(out, out, out, m);
        if (cb_u256_bit(exponent, place))
            cb_mod_multiply(out, out, base, m);
    } while (place--);
}
