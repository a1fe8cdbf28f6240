/* The look-ups of fe.h. */
#include "curves/fast/fe.h"

/* As many words as stay in registers on any CPU. */
enum { GROUP = 4 };

void cb_fe_look_up_packed(cb_fe *out, const uint32_t *column, uint8_t stride, uint8_t rows, uint8_t index)
{
    for (unsigned first = 0; first < 8; first += GROUP) {
        uint32_t found[GROUP] = {0}, choice = (uint32_t)1 << 31 >> index;

        for (unsigned row = 0; row < rows; row++, choice <<= 1) {
            const uint32_t mask = cb_sign_mask32(choice), *words = column + stride / 4 * row + first;
#pragma GCC unroll 4
            for (unsigned i = 0; i < GROUP; i++)
                found[i] |= words[i] & mask;
        }
#pragma GCC unroll 4
        for (unsigned i = 0; i < GROUP; i++)
            out->word[first + i] = found[i];
    }
}

void cb_fe_look_up(cb_fe *out, const cb_fe *column, uint8_t stride, uint8_t rows, uint8_t index)
{
    cb_fe_look_up_packed(out, column->word, stride, rows, index);
}
