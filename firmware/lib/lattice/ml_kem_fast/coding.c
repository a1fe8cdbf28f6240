/* The kernels between bytes and coefficients, for a 32-bit CPU. */
#include "common/multiply.h"
#include "common/word32.h"
#include "fractions.h"
#include "kernels.h"

enum { Q = 3329, WHOLE = 12 };

/* Bits `first` to before `first + width` of little-endian words. */
CB_INLINE uint32_t field(const uint32_t *words, unsigned first, unsigned width)
{
    uint32_t bits = words[first / 32] >> first % 32;

    if (first % 32 + width > 32)
        bits |= words[first / 32 + 1] << (32 - first % 32);
    return bits & ((UINT32_C(1) << width) - 1);
}

CB_INLINE void set_field(uint32_t *words, unsigned first, unsigned width, uint32_t value)
{
    words[first / 32] |= value << first % 32;
    if (first % 32 + width > 32)
        words[first / 32 + 1] |= value >> (32 - first % 32);
}

int16_t *cb_ml_kem_fast_accept(int16_t *next, const int16_t *end, const uint8_t block[168])
{
    for (const uint8_t *in = block; in != block + 168 && next < end; in += 12) {
        const uint32_t words[3] = {cb_load32_aligned(in), cb_load32_aligned(in + 4),
                                   cb_load32_aligned(in + 8)};

        CB_UNROLLED
        for (unsigned i = 0; i < 8; i++) {
            const uint32_t drawn = field(words, WHOLE * i, WHOLE);
            if (drawn < Q)
                *next++ = (int16_t)drawn;
        }
    }
    return next;
}

/* Each field of `counts` is the number of ones among `eta` bits. */
CB_INLINE void add_differences(int16_t *f, uint32_t counts, unsigned eta, unsigned coefficients)
{
    CB_UNROLLED
    for (unsigned i = 0; i < coefficients; i++) {
        const uint32_t x = field(&counts, 2 * eta * i, eta), y = field(&counts, 2 * eta * i + eta, eta);
        f[i] = (int16_t)(f[i] + (int32_t)x - (int32_t)y);
    }
}

void cb_ml_kem_fast_add_noise(int16_t f[256], const uint8_t *bytes, uint8_t eta)
{
    if (eta == 2) {
        for (int16_t *a = f; a != f + 256; a += 8, bytes += 4) {
            const uint32_t bits = cb_load32_aligned(bytes);
            add_differences(a, bits - (bits >> 1 & 0x55555555), 2, 8);
        }
    } else {
        for (int16_t *a = f; a != f + 256; a += 4, bytes += 3) {
            const uint32_t bits = cb_load16_le(bytes) | (uint32_t)bytes[2] << 16;
            add_differences(a, (bits & 0x249249) + (bits >> 1 & 0x249249) + (bits >> 2 & 0x249249), 3, 4);
        }
    }
}

/* Both come from the fractional part of a/q, so `a` need not be reduced.
 *
 * FRACTION(1) is 0.4064 too small. No value is nearer than 2^(31 - width) / q to a border of the rounding, so
 * only the widths of 10 and 11 have to add 13/32 of `a`.
 */
CB_INLINE uint32_t encoded(int32_t a, unsigned width)
{
    uint32_t fraction = cb_mul32((uint32_t)a, (uint32_t)CB_ML_KEM_FRACTION(1));

    if (width == WHOLE)
        return (cb_mul32((fraction + 0x10000) >> 16, Q) + 0x8000) >> 16;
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
            a[i] = (int16_t)(width == WHOLE ? value : (cb_mul32(value, Q) + (1u << (width - 1))) >> width);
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
        function(out, in, WHOLE);                                                                            \
    }

void cb_ml_kem_fast_pack(uint8_t *out, const int16_t f[256], uint8_t width)
{
    FOR_WIDTH(width, pack, out, f)
}

void cb_ml_kem_fast_unpack(int16_t f[256], const uint8_t *in, uint8_t width)
{
    FOR_WIDTH(width, unpack, f, in)
}
