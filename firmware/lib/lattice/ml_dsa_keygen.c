/* FIPS 204, algorithm 6. A secret key is rho, K, the hash of the public key, s1, s2 and t0. */
#include <string.h>

#include "common/bytes.h"
#include "common/declassify.h"
#include "common/multiply.h"
#include "common/rotate.h"
#include "common/word32.h"
#include "ml_dsa_poly.h"

enum { SEED = CB_ML_DSA_SEED, DIGEST = CB_ML_DSA_DIGEST, DROPPED = CB_ML_DSA_DROPPED_BITS };

/* Algorithms 15 and 31. What is packed is eta less the coefficient, which is the accepted number itself. */
CB_NOINLINE void sample_secret(cb_bit_writer *writer, const uint8_t seed[DIGEST], uint8_t index, uint8_t eta)
{
    cb_sponge sponge;
    enum { DRAWN = CB_WORD32 ? 8 : 1 }; /* bytes at a time */
    uint8_t bytes[CB_WORD32 ? DRAWN : 2] CB_WORD_ALIGNED;

    cb_store16_le(bytes, index);
    cb_ml_dsa_hash_begin(&sponge, seed, DIGEST);
    cb_sponge_absorb(&sponge, bytes, 2);
    for (uint16_t count = 0; count < 256;) {
        cb_sponge_squeeze(&sponge, bytes, DRAWN);
        for (uint8_t half = 0; half < 2 * DRAWN && count < 256; bytes[half / 2 % DRAWN] >>= 4, half++) {
            uint8_t value = bytes[half / 2 % DRAWN] & 15;
            /* A number that is thrown away says nothing about those that are kept. */
            uint8_t is_kept = cb_sign_mask8((uint8_t)(value - (eta == 2 ? 15 : 9)));
            CB_DECLASSIFY(&is_kept, sizeof is_kept);
            if (!is_kept)
                continue;
            if (eta == 2) /* modulo 5 */
                value -= (uint8_t)cb_mul16_low(cb_mul16_low(value, 52) >> 8, 5);
            cb_bits_write(writer, value);
            count++;
        }
    }
}

/* rho, rho' and K. */
CB_NOINLINE void expand_seed(uint8_t *secret_key, const uint8_t seed[SEED], const cb_ml_dsa_parameters *p)
{
    cb_sponge sponge;

    cb_ml_dsa_hash_begin(&sponge, seed, SEED);
    cb_sponge_absorb(&sponge, &p->k, 1);
    cb_sponge_absorb(&sponge, &p->l, 1);
    cb_sponge_squeeze(&sponge, secret_key, SEED);
    cb_sponge_squeeze(&sponge, secret_key + 2 * SEED, DIGEST); /* It waits where the hash will be. */
    cb_sponge_squeeze(&sponge, secret_key + SEED, SEED);
}

/* t = A s1 + s2, split by algorithm 35. */
CB_NOINLINE void split_rows(cb_bit_writer *t1, cb_bit_writer *t0, const uint8_t rho[SEED],
                            const cb_ml_dsa_vector *s, const cb_ml_dsa_parameters *p)
{
    uint32_t t[256], f[256];

    for (uint8_t row = 0; row < p->k; row++) {
        cb_ml_dsa_matrix_row(t, f, rho, row, s, p->l);
        cb_ml_dsa_unpack(f, s, p->l + row);
        for (uint16_t n = 0; n < 256; n++) {
            const uint32_t raised = cb_ml_dsa_reduce_once(t[n] + f[n]) + (1 << (DROPPED - 1)) - 1;
            cb_bits_write(t1, cb_shr32(raised, DROPPED));
            cb_bits_write(t0, ~raised & ((1 << DROPPED) - 1));
        }
    }
}

int cb_ml_dsa_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[32],
                     const cb_ml_dsa_parameters *p)
{
    uint8_t *key_hash = secret_key + 2 * SEED;
    cb_bit_writer t1, secret;
    cb_ml_dsa_vector s;

    expand_seed(secret_key, seed, p);
    CB_DECLASSIFY(secret_key, SEED);
    memcpy(public_key, secret_key, SEED);

    cb_ml_dsa_secret_vector(&s, secret_key, p);
    cb_bits_write_to(&secret, key_hash + DIGEST, s.width);
    for (uint8_t index = 0; index < p->l + p->k; index++)
        sample_secret(&secret, key_hash, index, p->eta);
    cb_bits_write_to(&secret, secret.next, DROPPED);
    cb_bits_write_to(&t1, public_key + SEED, CB_ML_DSA_T1_BITS);
    split_rows(&t1, &secret, public_key, &s, p);
    cb_ml_dsa_hash_public_key(key_hash, public_key, p);
    return 0;
}
