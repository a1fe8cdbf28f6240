/* FIPS 204, algorithm 7.
 *
 * A mask y is packed as a response z is, so it waits in the signature. Three things are public, as in the
 * design: each attempt's challenge, which of its bounds it fails, and the hints of rows that keep theirs.
 */
#include <string.h>

#include "common/bytes.h"
#include "common/declassify.h"
#include "ml_dsa_poly.h"

enum { SEED = CB_ML_DSA_SEED, DIGEST = CB_ML_DSA_DIGEST };

typedef struct {
    const cb_ml_dsa_parameters *p;
    const uint8_t *rho;
    uint8_t *signature;
    cb_ml_dsa_vector y, s, t0;
    cb_ml_dsa_challenge c;
    uint8_t mu[DIGEST];
    uint32_t w[256], f[256];
} signer;

/* Algorithm 34. Their seed is made again for each attempt, which costs less than to keep it. */
CB_NOINLINE void sample_masks(signer *g, const uint8_t key[SEED], uint16_t kappa)
{
    // cppcheck-suppress ctuuninitvar ; cb_ml_dsa_response_vector has set it.
    const size_t length = cb_ml_dsa_packed_bytes(1, g->y.width);
    uint8_t seed[DIGEST + 2], *out = g->signature + g->p->commitment_bytes;
    cb_sponge sponge;

    memset(seed, 0, SEED);
    cb_ml_dsa_hash_begin(&sponge, key, SEED);
    cb_sponge_absorb(&sponge, seed, SEED);
    cb_sponge_absorb(&sponge, g->mu, DIGEST);
    cb_sponge_squeeze(&sponge, seed, DIGEST);
    for (uint8_t j = 0; j < g->p->l; j++, out += length) {
        cb_store16_le(seed + DIGEST, kappa + j);
        cb_ml_dsa_hash_begin(&sponge, seed, sizeof seed);
        cb_sponge_squeeze(&sponge, out, length);
    }
}

/* Lines 12 to 15. */
CB_NOINLINE void commit(signer *g)
{
    cb_sponge sponge;

    cb_ml_dsa_hash_begin(&sponge, g->mu, DIGEST);
    for (uint8_t row = 0; row < g->p->k; row++) {
        cb_ml_dsa_matrix_row(g->w, g->f, g->rho, row, &g->y, g->p->l);
        for (uint32_t *a = g->w; a != g->w + 256; a++)
            *a = cb_ml_dsa_decompose(a, g->p);
        cb_ml_dsa_absorb_high_parts(&sponge, g->w, g->p);
    }
    cb_sponge_squeeze(&sponge, g->signature, g->p->commitment_bytes);
    CB_DECLASSIFY(g->signature, g->p->commitment_bytes);
}

/* f = y + c s1 */
static void respond(signer *g, uint8_t j)
{
    cb_ml_dsa_unpack(g->f, &g->y, j);
    cb_ml_dsa_add_challenge_product(g->f, &g->c, &g->s, j, false);
}

static uint32_t beta(const cb_ml_dsa_parameters *p)
{
    return (uint32_t)p->tau * p->eta;
}

static bool responses_are_short(signer *g)
{
    for (uint8_t j = 0; j < g->p->l; j++) {
        respond(g, j);
        if (cb_ml_dsa_reaches(g->f, g->y.offset - beta(g->p)))
            return false;
    }
    return true;
}

/* Leaves w - c s2 in w, and c t0 in f. */
CB_NOINLINE bool row_is_short(signer *g, uint8_t row)
{
    const cb_ml_dsa_parameters *p = g->p;

    cb_ml_dsa_matrix_row(g->w, g->f, g->rho, row, &g->y, p->l);
    cb_ml_dsa_add_challenge_product(g->w, &g->c, &g->s, p->l + row, true);
    memcpy(g->f, g->w, sizeof g->f);
    for (uint32_t *a = g->f; a != g->f + 256; a++)
        cb_ml_dsa_decompose(a, p);
    if (cb_ml_dsa_reaches(g->f, cb_ml_dsa_gamma2(p) - beta(p)))
        return false;
    memset(g->f, 0, sizeof g->f);
    cb_ml_dsa_add_challenge_product(g->f, &g->c, &g->t0, row, false);
    return !cb_ml_dsa_reaches(g->f, cb_ml_dsa_gamma2(p));
}

/* Lines 21 to 28, and algorithm 20. */
CB_NOINLINE bool write_hints(signer *g)
{
    const cb_ml_dsa_parameters *p = g->p;
    uint8_t *hints = g->signature + p->commitment_bytes + cb_ml_dsa_packed_bytes(p->l, g->y.width), count = 0;

    memset(hints, 0, p->omega);
    for (uint8_t row = 0; row < p->k; row++) {
        if (!row_is_short(g, row))
            return false;
        for (uint16_t n = 0; n < 256; n++) {
            g->f[n] = cb_ml_dsa_reduce_once(g->f[n] + g->w[n]);
            const uint8_t change = cb_ml_dsa_decompose(&g->f[n], p) ^ cb_ml_dsa_decompose(&g->w[n], p);
            uint8_t hint = cb_sign_mask8((uint8_t)-change);
            CB_DECLASSIFY(&hint, sizeof hint);
            if (hint && count == p->omega)
                return false;
            if (hint)
                hints[count++] = (uint8_t)n;
        }
        hints[p->omega + row] = count;
    }
    return true;
}

CB_NOINLINE void write_responses(signer *g)
{
    cb_bit_writer writer;

    cb_bits_write_to(&writer, g->signature + g->p->commitment_bytes, g->y.width);
    for (uint8_t j = 0; j < g->p->l; j++) {
        respond(g, j);
        for (const uint32_t *z = g->f; z != g->f + 256; z++)
            cb_bits_write(&writer, cb_ml_dsa_reduce_once(CB_ML_DSA_Q + g->y.offset - *z));
    }
}

int cb_ml_dsa_sign(uint8_t *signature, const uint8_t *message, size_t length, const uint8_t *secret_key,
                   const cb_ml_dsa_parameters *p)
{
    signer g;

    CB_DECLASSIFY(secret_key, SEED);
    g.p = p;
    g.rho = secret_key;
    g.signature = signature;
    cb_ml_dsa_response_vector(&g.y, signature, p);
    cb_ml_dsa_secret_vector(&g.s, secret_key, p);
    g.t0.bytes = g.s.bytes + cb_ml_dsa_packed_bytes(p->l + p->k, g.s.width);
    g.t0.offset = 1 << (CB_ML_DSA_DROPPED_BITS - 1);
    g.t0.width = CB_ML_DSA_DROPPED_BITS;
    g.t0.shift = 0;
    cb_ml_dsa_hash_message(g.mu, secret_key + 2 * SEED, message, length);

    for (uint16_t kappa = 0;; kappa += p->l) {
        sample_masks(&g, secret_key + SEED, kappa);
        commit(&g);
        cb_ml_dsa_sample_challenge(&g.c, signature, p);
        if (responses_are_short(&g) && write_hints(&g))
            break;
    }
    write_responses(&g);
    return 0;
}
