/* The loops over packed polynomials in ml_dsa_poly.c, a coefficient at a time, for an 8-bit CPU. */
#include "ml_dsa_poly.h"

#define Q CB_ML_DSA_Q

static void start_reading(cb_bit_reader *reader, const cb_ml_dsa_vector *v, uint8_t index)
{
    cb_bits_read_from(reader, v->bytes + cb_ml_dsa_packed_bytes(index, v->width), v->width);
}

static uint32_t next_coefficient(cb_bit_reader *reader, const cb_ml_dsa_vector *v)
{
    return cb_ml_dsa_reduce_once(Q + v->offset - (cb_bits_read(reader) << v->shift));
}

void cb_ml_dsa_unpack(uint32_t f[256], const cb_ml_dsa_vector *v, uint8_t index)
{
    cb_bit_reader reader;

    start_reading(&reader, v, index);
    for (uint32_t *a = f; a != f + 256; a++)
        *a = next_coefficient(&reader, v);
}

void cb_ml_dsa_add_challenge_product(uint32_t sum[256], const cb_ml_dsa_challenge *c,
                                     const cb_ml_dsa_vector *v, uint8_t index, bool negated)
{
    cb_bit_reader reader;

    start_reading(&reader, v, index);
    for (uint16_t n = 0; n < 256; n++) {
        uint32_t terms[2];
        uint8_t signs = 0;

        terms[negated] = next_coefficient(&reader, v);
        terms[!negated] = Q - terms[negated];
        for (uint8_t i = 0; i < c->count; i++, signs >>= 1) {
            const uint16_t place = n + c->places[i];
            if (i % 8 == 0)
                signs = c->signs[i / 8];
            sum[place % 256] += terms[(signs ^ place >> 8) & 1]; /* X^256 is -1. */
        }
    }
    for (uint32_t *a = sum; a != sum + 256; a++)
        *a = cb_ml_dsa_multiply(*a, CB_ML_DSA_R);
}
