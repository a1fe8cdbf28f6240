/* The kernels that pack and unpack, for a 32-bit CPU. */
#include "common/multiply.h"
#include "common/word32.h"
#include "fields.h"
#include "fractions.h"
#include "kernels.h"
#include "lattice/ml_kem_pke.h"

/* Both come from the fractional part of a/q, so `a` need not be reduced.
 *
 * FRACTION(1) is 0.4064 too small. No value is nearer than 2^(31 - width) / q to a border of the rounding, so
 * only the widths of 10 and 11 have to add 13/32 of `a`.
 */
CB_INLINE uint32_t encoded(int32_t a, unsigned width)
{
    uint32_t fraction = cb_mul32((uint32_t)a, (uint32_t)CB_ML_KEM_FRACTION(1));

    if (width == CB_ML_KEM_WHOLE)
        return (cb_mul32((fraction + 0x10000) >> 16, CB_ML_KEM_Q) + 0x8000) >> 16;
    if (width > 5)
        fraction += (uint32_t)((a >> 1) - (a >> 3) + (a >> 5));
    return (fraction + (UINT32_C(1) << (31 - width))) >> (32 - width);
}

CB_INLINE void pack(uint8_t *out, const int16_t f[256], unsigned width)
{
    for (const int16_t *a = f; a != f + 256; a += 8, out += width) {
        uint32_t words[3] = {0};

        CB_UNROLLED
        for (unsigned i = 0; i < 8; i++)
            set_field(words, width * i, width, encoded(a[i], width));
        CB_UNROLLED
        for (unsigned word = 0; word < width / 4; word++)
            cb_store32_le(out + 4 * word, words[word]);
        CB_UNROLLED
        for (unsigned byte = width - width % 4; byte < width; byte++)
            out[byte] = (uint8_t)field(words, 8 * byte, 8);
    }
}

CB_INLINE void unpack(int16_t f[256], const uint8_t *in, unsigned width)
{
    for (int16_t *a = f; a != f + 256; a += 8, in += width) {
        uint32_t words[3] = {0};

        CB_UNROLLED
        for (unsigned word = 0; word < width / 4; word++)
            words[word] = cb_load32_le(in + 4 * word);
        CB_UNROLLED
        for (unsigned byte = width - width % 4; byte < width; byte++)
            words[byte / 4] |= (uint32_t)in[byte] << 8 * (byte % 4);
        CB_UNROLLED
        for (unsigned i = 0; i < 8; i++) {
            const uint32_t value = field(words, width * i, width);
            a[i] = (int16_t)(width == CB_ML_KEM_WHOLE
                                 ? value
                                 : (cb_mul32(value, CB_ML_KEM_Q) + (1u << (width - 1))) >> width);
        }
    }
}

/* A loop for each width, in which every shift is a constant. */
#define FOR_WIDTH(width, function, out, in)                                                                  \
    switch (width) {                                                                                         \
    case 1:                                                                                                  \
        function(out, in, 1);                                                                                \
        break;                                                                                               \
    case 4:                                                                                                  \
        function(out, in, 4);                                                                                \
        break;                                                                                               \
    case 5:                                                                                                  \
        function(out, in, 5);                                                                                \
        break;                                                                                               \
    case 10:                                                                                                 \
        function(out, in, 10);                                                                               \
        break;                                                                                               \
    case 11:                                                                                                 \
        function(out, in, 11);                                                                               \
        break;                                                                                               \
    default:                                                                                                 \
        function(out, in, CB_ML_KEM_WHOLE);                                                                  \
    }

void cb_ml_kem_fast_pack(uint8_t *out, const int16_t f[256], uint8_t width)
{
    FOR_WIDTH(width, pack, out, f)
}

void cb_ml_kem_fast_unpack(int16_t f[256], const uint8_t *in, uint8_t width)
{
    FOR_WIDTH(width, unpack, f, in)
}
