/* K-PKE (FIPS 203, section 5) on two polynomials at a time. The matrix and the noise are made again from
 * their seeds where they are needed, so the stack is the same for every k.
 */
#include "ml_kem_pke.h"

#include <string.h>

#include "common/bytes.h"
#include "ml_kem_poly.h"

enum { SEED = CB_ML_KEM_SEED, PACKED = CB_ML_KEM_VECTOR_BYTES(1), ETA2 = CB_ML_KEM_ETA2 };

static void clear(uint16_t f[256])
{
    memset(f, 0, 256 * sizeof *f);
}

static void sample_transformed(uint16_t f[256], const uint8_t seed[SEED], uint8_t nonce, uint8_t k)
{
    clear(f);
    cb_ml_kem_add_noise(f, seed, nonce, CB_ML_KEM_ETA1(k));
    cb_ml_kem_ntt(f);
}

void cb_ml_kem_make_vectors(uint8_t *t, uint8_t *s, const uint8_t rho[SEED], const uint8_t sigma[SEED],
                            uint8_t k)
{
    uint16_t sum[256], f[256];

    for (uint8_t i = 0; i < k; i++) {
        sample_transformed(f, sigma, i, k);
        cb_ml_kem_pack(s + CB_ML_KEM_VECTOR_BYTES(i), f, CB_ML_KEM_WHOLE);
    }
    for (uint8_t i = 0; i < k; i++, t += PACKED) {
        clear(sum);
        for (uint8_t j = 0; j < k; j++) {
            clear(f);
            cb_ml_kem_add_unpacked(f, s + CB_ML_KEM_VECTOR_BYTES(j), CB_ML_KEM_WHOLE);
            cb_ml_kem_add_matrix_product(sum, f, rho, i, j);
        }
        cb_ml_kem_rescale(sum);
        sample_transformed(f, sigma, k + i, k);
        for (uint16_t n = 0; n < 256; n++)
            sum[n] = cb_ml_kem_reduce_once(sum[n] + f[n]);
        cb_ml_kem_pack(t, sum, CB_ML_KEM_WHOLE);
    }
}

int cb_ml_kem_encrypt(uint8_t *out, const uint8_t *received, const uint8_t *public_key,
                      const uint8_t message[SEED], const uint8_t coins[SEED], uint8_t k)
{
    uint16_t sum[256], y[256];
    int differs = 0;

    for (uint8_t i = 0; i <= k; i++) {
        const uint8_t width = i < k ? CB_ML_KEM_U_WIDTH(k) : CB_ML_KEM_V_WIDTH(k);

        clear(sum);
        for (uint8_t j = 0; j < k; j++) {
            sample_transformed(y, coins, j, k);
            if (i < k)
                cb_ml_kem_add_matrix_product(sum, y, public_key + CB_ML_KEM_VECTOR_BYTES(k), j, i);
            else
                cb_ml_kem_add_packed_product(sum, y, public_key + CB_ML_KEM_VECTOR_BYTES(j), false);
        }
        cb_ml_kem_inverse_ntt(sum);
        cb_ml_kem_add_noise(sum, coins, k + i, ETA2);
        if (i == k)
            cb_ml_kem_add_unpacked(sum, message, 1);
        cb_ml_kem_pack(out ? out : (uint8_t *)y, sum, width);
        if (out) {
            out += 32 * width;
        } else {
            differs |= cb_differ((uint8_t *)y, received, 32 * (size_t)width);
            received += 32 * width;
        }
    }
    return differs;
}

void cb_ml_kem_decrypt(uint8_t message[SEED], const uint8_t *ciphertext, const uint8_t *s, uint8_t k)
{
    uint16_t sum[256], u[256];

    clear(sum);
    for (uint8_t j = 0; j < k; j++, ciphertext += 32 * CB_ML_KEM_U_WIDTH(k), s += PACKED) {
        clear(u);
        cb_ml_kem_add_unpacked(u, ciphertext, CB_ML_KEM_U_WIDTH(k));
        cb_ml_kem_ntt(u);
        cb_ml_kem_add_packed_product(sum, u, s, true);
    }
    cb_ml_kem_inverse_ntt(sum);
    for (uint16_t *a = sum; a != sum + 256; a++)
        *a = cb_ml_kem_reduce_once(CB_ML_KEM_Q - *a);
    cb_ml_kem_add_unpacked(sum, ciphertext, CB_ML_KEM_V_WIDTH(k));
    cb_ml_kem_pack(message, sum, 1);
}
