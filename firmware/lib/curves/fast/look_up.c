/* The look-ups of fe.h, for 32-bit CPUs. */
#include "fe.h"

/* As many words as stay in registers. */
#if defined(__thumb__) && !defined(__thumb2__)
enum { GROUP = 4 };
#else
enum { GROUP = CB_FE_WORDS };
#endif

/* An XScale's limbs all have a bit in common. Here it stays public, as its multiplier needs. */
enum { KEEPS_COMMON_BITS = CB_FE_WORDS == 9 };

CB_INLINE void scan(uint32_t *out, const uint32_t *row, unsigned words, unsigned stride, unsigned rows,
                    unsigned index, bool keeps_common_bits)
{
    uint32_t found[GROUP];

#pragma GCC unroll 9
    for (unsigned i = 0; i < words; i++)
        found[i] = keeps_common_bits ? row[i] : 0;
    for (uint32_t choice = (uint32_t)1 << 31 >> index; rows; rows--, choice <<= 1) {
        const uint32_t mask = cb_sign_mask32(choice);
#pragma GCC unroll 9
        for (unsigned i = 0; i < words; i++)
            found[i] ^= (keeps_common_bits ? found[i] ^ row[i] : row[i]) & mask;
        row += stride / sizeof *row;
    }
#pragma GCC unroll 9
    for (unsigned i = 0; i < words; i++)
        out[i] = found[i];
}

void cb_fe_look_up(cb_fe *out, const cb_fe *column, uint8_t stride, uint8_t rows, uint8_t index)
{
    for (unsigned i = 0; i < CB_FE_WORDS; i += GROUP)
        scan(out->word + i, column->word + i, GROUP, stride, rows, index, KEEPS_COMMON_BITS);
}

void cb_fe_look_up_packed(cb_fe *out, const uint32_t *column, uint8_t stride, uint8_t rows, uint8_t index)
{
    enum { WORDS = GROUP < 8 ? GROUP : 8 };

    for (unsigned i = 0; i < 8; i += WORDS)
        scan(out->word + i, column + i, WORDS, stride, rows, index, false);
}
