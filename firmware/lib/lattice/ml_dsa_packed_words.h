/* The loops over packed polynomials in ml_dsa_poly.c, for a 32-bit CPU. */
#include "common/word32.h"
#include "ml_dsa_poly.h"

#define Q CB_ML_DSA_Q

/* So many coefficients fill whole bytes at any width, and fit in registers. */
enum { RUN = 8 };

/* `count` is a multiple of RUN. */
CB_NOINLINE void unpack(uint32_t *f, const uint8_t *in, const cb_ml_dsa_vector *v, unsigned count)
{
    const unsigned width = v->width, shift = v->shift;
    const uint32_t mask = (UINT32_C(1) << width) - 1, offset = Q + v->offset;
    uint32_t pool = 0;
    unsigned bits = 0;

    for (const uint32_t *end = f + count; f != end; f++, pool >>= width, bits -= width) {
        for (; bits < width; bits += 8)
            pool |= (uint32_t)*in++ << bits;
        *f = cb_ml_dsa_reduce_once(offset - ((pool & mask) << shift));
    }
}

void cb_ml_dsa_unpack(uint32_t f[256], const cb_ml_dsa_vector *v, uint8_t index)
{
    unpack(f, v->bytes + cb_ml_dsa_packed_bytes(index, v->width), v, 256);
}

/* sum += run * X^place, or its negative if the lowest bit of `sign` is set. X^256 is -1. */
CB_INLINE void add_run(uint32_t *restrict sum, const uint32_t *restrict run, unsigned place, unsigned sign)
{
    uint32_t *to = sum + place % 256;

    if (place % 256 > 256 - RUN) {
        for (unsigned i = 0; i < RUN; i++, place++)
            sum[place % 256] += (sign ^ place >> 8) & 1 ? 0 - run[i] : run[i];
    } else if ((sign ^ place >> 8) & 1) {
        CB_UNROLLED
        for (unsigned i = 0; i < RUN; i++)
            to[i] -= run[i];
    } else {
        CB_UNROLLED
        for (unsigned i = 0; i < RUN; i++)
            to[i] += run[i];
    }
}

void cb_ml_dsa_add_challenge_product(uint32_t sum[256], const cb_ml_dsa_challenge *c,
                                     const cb_ml_dsa_vector *v, uint8_t index, bool negated)
{
    const uint8_t *in = v->bytes + cb_ml_dsa_packed_bytes(index, v->width);

    for (unsigned n = 0; n < 256; n += RUN, in += v->width) {
        uint32_t run[RUN];

        unpack(run, in, v, RUN);
        for (unsigned i = 0, count = c->count; i < count; i++)
            add_run(sum, run, n + c->places[i], (c->signs[i / 8] >> i % 8) ^ negated);
    }
    /* The multiple of q outweighs all that was subtracted. */
    for (uint32_t *a = sum; a != sum + 256; a++)
        *a = cb_ml_dsa_multiply(*a + (uint32_t)sizeof c->places * Q, CB_ML_DSA_R);
}
