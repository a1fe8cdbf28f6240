/* The kernels that sample, for a 32-bit CPU. */
#include "common/word32.h"
#include "fields.h"
#include "kernels.h"
#include "lattice/ml_kem_pke.h"

int16_t *cb_ml_kem_fast_accept(int16_t *next, const int16_t *end, const uint8_t block[168])
{
    for (const uint8_t *in = block; in != block + 168 && next < end; in += 12) {
        const uint32_t words[3] = {cb_load32_aligned(in), cb_load32_aligned(in + 4),
                                   cb_load32_aligned(in + 8)};

        CB_UNROLLED
        for (unsigned i = 0; i < 8; i++) {
            const uint32_t drawn = field(words, CB_ML_KEM_WHOLE * i, CB_ML_KEM_WHOLE);
            if (drawn < CB_ML_KEM_Q)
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
