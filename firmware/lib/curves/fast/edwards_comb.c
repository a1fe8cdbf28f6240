#include "edwards_comb.h"

static const cb_u256 order CB_ROM =
    CB_U256(0x10000000, 0x00000000, 0x00000000, 0x00000000, 0x14def9de, 0xa2f79cd6, 0x5812631a, 0x5cf5d3ed);

void cb_edwards_signs_of(cb_signs *out, const cb_u256 s)
{
    cb_u256 odd;

    cb_rom_copy(odd, order, sizeof odd);
    cb_u256_add(odd, odd, s);
    cb_u256_copy_if(odd, s, s[0] & 1);
    cb_signs_of(out, odd, CB_COMB_TERMS);
}

void cb_edwards_clear(cb_fe slots[EDWARDS_SLOTS])
{
    cb_fe25519_set(&slots[P_X], 0);
    cb_fe25519_set(&slots[P_Y], 1);
    slots[P_E] = slots[P_X];
    slots[P_H] = slots[P_Z] = slots[P_Y];
}

void cb_edwards_comb_multiply(cb_fe slots[EDWARDS_SLOTS], const cb_u256 s)
{
    cb_signs signs;

    cb_edwards_signs_of(&signs, s);
    cb_edwards_clear(slots);
    for (uint8_t column = CB_COMB_SPACING; column--;) {
        for (uint8_t block = 0; block < CB_COMB_BLOCKS; block++) {
            const cb_digit digit = cb_comb_digit(&signs, block, column);

            for (uint8_t i = 0; i < 3; i++) {
                cb_fe_look_up_packed(&slots[Q_SUM + i], cb_edwards_table[3 * CB_COMB_ROWS * block + i],
                                     3 * sizeof(cb_fe_packed), CB_COMB_ROWS, digit.row);
                cb_fe25519_import(&slots[Q_SUM + i]);
            }
            cb_edwards_add(slots, digit.is_negative);
        }
        if (column)
            cb_edwards_double(slots, 0);
    }
}
