/* Algorithm numbers are those of FIPS 204. */
#include "ml_dsa_poly.h"

#include <string.h>

#include "common/bytes.h"
#include "common/declassify.h"
#include "common/multiply.h"
#include "common/rotate.h"
#include "common/word32.h"

#if CB_WORD32
#include "ml_dsa_packed_words.h"
#else
#include "ml_dsa_packed_bytes.h"
#endif

#define Q CB_ML_DSA_Q

void cb_ml_dsa_secret_vector(cb_ml_dsa_vector *s, const uint8_t *secret_key, const cb_ml_dsa_parameters *p)
{
    s->bytes = secret_key + 2 * CB_ML_DSA_SEED + CB_ML_DSA_DIGEST;
    s->offset = p->eta;
    s->width = p->eta == 2 ? 3 : 4;
    s->shift = 0;
}

void cb_ml_dsa_response_vector(cb_ml_dsa_vector *z, const uint8_t *signature, const cb_ml_dsa_parameters *p)
{
    z->bytes = signature + p->commitment_bytes;
    z->offset = UINT32_C(1) << p->gamma1_bits;
    z->width = p->gamma1_bits + 1;
    z->shift = 0;
}

bool cb_ml_dsa_reaches(const uint32_t f[256], uint32_t bound)
{
    uint32_t signs = 0;

    for (const uint32_t *a = f; a != f + 256; a++)
        signs |= 2 * bound - 2 - cb_ml_dsa_reduce_once(*a + bound - 1);
    uint8_t reaches = (uint8_t)cb_sign_mask32(signs);
    CB_DECLASSIFY(&reaches, sizeof reaches);
    return reaches;
}

void cb_ml_dsa_hash_begin(cb_sponge *sponge, const uint8_t *in, size_t length)
{
    cb_sponge_init(sponge, CB_SHAKE256_RATE, CB_SHAKE_SUFFIX);
    cb_sponge_absorb(sponge, in, length);
}

/* Algorithm 2, line 10: a 0 for pure signing, and the length of the empty context. */
void cb_ml_dsa_hash_message(uint8_t out[64], const uint8_t key_hash[64], const uint8_t *message,
                            size_t length)
{
    const uint16_t zeros = 0;
    cb_sponge sponge;

    cb_ml_dsa_hash_begin(&sponge, key_hash, CB_ML_DSA_DIGEST);
    cb_sponge_absorb(&sponge, (const uint8_t *)&zeros, sizeof zeros);
    cb_sponge_absorb(&sponge, message, length);
    cb_sponge_squeeze(&sponge, out, CB_ML_DSA_DIGEST);
}

void cb_ml_dsa_hash_public_key(uint8_t out[64], const uint8_t *public_key, const cb_ml_dsa_parameters *p)
{
    cb_sponge sponge;

    cb_ml_dsa_hash_begin(&sponge, public_key,
                         CB_ML_DSA_SEED + cb_ml_dsa_packed_bytes(p->k, CB_ML_DSA_T1_BITS));
    cb_sponge_squeeze(&sponge, out, CB_ML_DSA_DIGEST);
}

/* Algorithms 30 and 32, with each coefficient used as soon as it is there. */
void cb_ml_dsa_matrix_row(uint32_t sum[256], uint32_t scratch[256], const uint8_t seed[32], uint8_t row,
                          const cb_ml_dsa_vector *v, uint8_t columns)
{
    cb_sponge sponge;
    enum { DRAWN = CB_WORD32 ? 72 : 3 }; /* bytes at a time */
    uint8_t bytes[DRAWN + 1] CB_WORD_ALIGNED;

    if (CB_WORD32) /* The last load reaches it. */
        bytes[DRAWN] = 0;
    memset(sum, 0, 256 * sizeof *sum);
    for (uint8_t column = 0; column < columns; column++) {
        cb_ml_dsa_unpack(scratch, v, column);
        cb_ml_dsa_ntt(scratch);
        cb_store32_le(bytes, (uint16_t)(row << 8 | column));
        cb_sponge_init(&sponge, CB_SHAKE128_RATE, CB_SHAKE_SUFFIX);
        cb_sponge_absorb(&sponge, seed, CB_ML_DSA_SEED);
        cb_sponge_absorb(&sponge, bytes, 2);
        for (uint32_t *a = sum, *b = scratch; a != sum + 256;) {
            const uint8_t *next = bytes;

            cb_sponge_squeeze(&sponge, bytes, DRAWN);
            do {
                const uint32_t known = cb_load32_le(next) & 0x7fffff;
                if (known < Q) {
                    *a = cb_ml_dsa_reduce_once(*a + cb_ml_dsa_multiply(*b++, known));
                    a++;
                }
                next += 3;
            } while (next != bytes + DRAWN && a != sum + 256);
        }
    }
    cb_ml_dsa_inverse_ntt(sum);
}

/* Algorithm 29. */
void cb_ml_dsa_sample_challenge(cb_ml_dsa_challenge *c, const uint8_t *commitment,
                                const cb_ml_dsa_parameters *p)
{
    cb_sponge sponge;

    cb_ml_dsa_hash_begin(&sponge, commitment, p->commitment_bytes);
    cb_sponge_squeeze(&sponge, c->signs, sizeof c->signs);
    for (c->count = 0; c->count < p->tau; c->count++) {
        const uint8_t last = (uint8_t)(256 - p->tau + c->count);
        uint8_t *place = &c->places[c->count];
        do
            cb_sponge_squeeze(&sponge, place, 1);
        while (*place > last);
        for (uint8_t *earlier = c->places; earlier != place; earlier++)
            if (*earlier == *place)
                *earlier = last;
    }
}

/* 2 gamma2 is a multiple of 512. This is the other factor. */
static uint16_t step_of(const cb_ml_dsa_parameters *p)
{
    return p->high_values == 44 ? 372 : 1023;
}

uint32_t cb_ml_dsa_gamma2(const cb_ml_dsa_parameters *p)
{
    return (uint32_t)step_of(p) << 8;
}

/* Algorithm 36. The factor is 2^24 / step, rounded up, and gives the exact quotient for every input. */
uint8_t cb_ml_dsa_decompose(uint32_t *a, const cb_ml_dsa_parameters *p)
{
    const uint16_t scaled = (uint16_t)cb_shr32(*a + cb_ml_dsa_gamma2(p) - 1, 9);
    uint8_t high = (uint8_t)(cb_mul16(scaled, p->high_values == 44 ? 45101u : 16401u) >> 24);

    high &= cb_sign_mask8((uint8_t)(high - p->high_values));
    *a = cb_ml_dsa_reduce_once(Q + *a - cb_shl32(cb_mul16(high, step_of(p)), 9));
    return high;
}

/* Algorithm 28. */
void cb_ml_dsa_absorb_high_parts(cb_sponge *sponge, uint32_t f[256], const cb_ml_dsa_parameters *p)
{
    const uint8_t width = p->high_values == 44 ? 6 : 4;
    cb_bit_writer writer;

    cb_bits_write_to(&writer, (uint8_t *)f, width);
    for (const uint32_t *a = f; a != f + 256; a++)
        cb_bits_write(&writer, *a);
    cb_sponge_absorb(sponge, (uint8_t *)f, cb_ml_dsa_packed_bytes(1, width));
}
