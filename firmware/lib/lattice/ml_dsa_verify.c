/* FIPS 204, algorithm 8. */
#include <string.h>

#include "ml_dsa_poly.h"

/* Algorithm 21: a signature has only one encoding of its hints. */
static bool hints_are_in_order(const uint8_t *hints, const cb_ml_dsa_parameters *p)
{
    uint8_t next = 0;

    for (uint8_t row = 0; row < p->k; row++) {
        const uint8_t first = next, end = hints[p->omega + row];
        if (end < first || end > p->omega)
            return false;
        for (; next < end; next++)
            if (next > first && hints[next - 1] >= hints[next])
                return false;
    }
    while (next < p->omega)
        if (hints[next++])
            return false;
    return true;
}

/* Algorithm 40, for one row, whose hints are those from `hint` to before `end`. */
static void use_hints(uint32_t w[256], const uint8_t *hint, const uint8_t *end, const cb_ml_dsa_parameters *p)
{
    for (uint16_t n = 0; n < 256; n++) {
        uint8_t high = cb_ml_dsa_decompose(&w[n], p);
        if (hint != end && *hint == n) {
            const bool is_above = w[n] && w[n] < CB_ML_DSA_Q / 2;
            high += is_above ? 1 : p->high_values - 1;
            if (high >= p->high_values)
                high -= p->high_values;
            hint++;
        }
        w[n] = high;
    }
}

int cb_ml_dsa_verify(const uint8_t *signature, const uint8_t *message, size_t length,
                     const uint8_t *public_key, const cb_ml_dsa_parameters *p)
{
    const cb_ml_dsa_vector minus_t1 = {public_key + CB_ML_DSA_SEED, 0, CB_ML_DSA_T1_BITS,
                                       CB_ML_DSA_DROPPED_BITS};
    cb_ml_dsa_vector z;
    cb_ml_dsa_challenge c;
    cb_sponge sponge;
    uint32_t w[256], f[256];
    uint8_t *digest = (uint8_t *)f;

    cb_ml_dsa_response_vector(&z, signature, p);
    const uint8_t *hints = z.bytes + cb_ml_dsa_packed_bytes(p->l, z.width), *ends = hints + p->omega;
    if (!hints_are_in_order(hints, p))
        return -1;
    for (uint8_t j = 0; j < p->l; j++) {
        cb_ml_dsa_unpack(f, &z, j);
        if (cb_ml_dsa_reaches(f, z.offset - (uint32_t)p->tau * p->eta))
            return -1;
    }

    cb_ml_dsa_sample_challenge(&c, signature, p);
    cb_ml_dsa_hash_public_key(digest, public_key, p);
    cb_ml_dsa_hash_message(digest, digest, message, length);
    cb_ml_dsa_hash_begin(&sponge, digest, CB_ML_DSA_DIGEST);
    for (uint8_t row = 0; row < p->k; row++) {
        cb_ml_dsa_matrix_row(w, f, public_key, row, &z, p->l);
        cb_ml_dsa_add_challenge_product(w, &c, &minus_t1, row, false);
        use_hints(w, hints + (row ? ends[row - 1] : 0), hints + ends[row], p);
        cb_ml_dsa_absorb_high_parts(&sponge, w, p);
    }
    cb_sponge_squeeze(&sponge, digest, p->commitment_bytes);
    return memcmp(digest, signature, p->commitment_bytes) ? -1 : 0;
}
