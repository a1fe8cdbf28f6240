/* K-PKE (FIPS 203, section 5) on whole polynomials. It keeps the secret vector, so it needs k + 2 of them. */
#include "lattice/ml_kem_pke.h"

#include <string.h>

#include "common/word32.h"
#include "keccak/sponge.h"
#include "kernels.h"

enum { SEED = CB_ML_KEM_SEED, WHOLE = CB_ML_KEM_WHOLE, ETA2 = CB_ML_KEM_ETA2, OVERRUN = 8 };

/* How many polynomials of the vector are kept. With the keys of k = 4, an AVR has room for one. */
CB_INLINE uint8_t kept(uint8_t k)
{
    return CB_WORD32 || k < 4 ? k : 1;
}

CB_INLINE void clear(int16_t f[256])
{
    memset(f, 0, 256 * sizeof *f);
}

CB_NOINLINE void add(int16_t *restrict sum, const int16_t *restrict f)
{
    for (const int16_t *end = f + 256; f != end; sum += 4, f += 4)
        sum[0] += f[0], sum[1] += f[1], sum[2] += f[2], sum[3] += f[3];
}

/* Not 0 if they differ. `length` is a multiple of 4. */
CB_NOINLINE uint32_t difference(const uint8_t *aligned, const uint8_t *other, size_t length)
{
    uint32_t bits = 0;

    for (const uint8_t *end = other + length; other != end; aligned += 4, other += 4)
        bits |= cb_load32_aligned(aligned) ^ cb_load32_le(other);
    return bits;
}

/* f += SamplePolyCBD(PRF(seed, nonce)) */
CB_NOINLINE void add_noise(int16_t f[256], const uint8_t seed[SEED], uint8_t nonce, uint8_t eta)
{
    cb_sponge sponge;
    uint8_t bytes[64 * 3] CB_WORD_ALIGNED;

    cb_sponge_init(&sponge, CB_SHAKE256_RATE, CB_SHAKE_SUFFIX);
    cb_sponge_absorb(&sponge, seed, SEED);
    cb_sponge_absorb(&sponge, &nonce, 1);
    cb_sponge_squeeze(&sponge, bytes, 64 * eta);
    cb_ml_kem_fast_add_noise(f, bytes, eta);
}

static void sample_transformed(int16_t f[256], const uint8_t seed[SEED], uint8_t nonce, uint8_t k)
{
    clear(f);
    add_noise(f, seed, nonce, CB_ML_KEM_ETA1(k));
    cb_ml_kem_fast_ntt(f);
}

/* Algorithm 7. */
CB_NOINLINE void sample_matrix(int16_t f[256 + OVERRUN], const uint8_t seed[SEED], uint8_t row,
                               uint8_t column)
{
    cb_sponge sponge;
    uint8_t block[CB_SHAKE128_RATE] CB_WORD_ALIGNED;

    block[0] = column;
    block[1] = row;
    cb_sponge_init(&sponge, CB_SHAKE128_RATE, CB_SHAKE_SUFFIX);
    cb_sponge_absorb(&sponge, seed, SEED);
    cb_sponge_absorb(&sponge, block, 2);
    for (int16_t *next = f; next < f + 256; next = cb_ml_kem_fast_accept(next, f + 256, block))
        cb_sponge_squeeze(&sponge, block, sizeof block);
}

void cb_ml_kem_make_vectors(uint8_t *t, uint8_t *s, const uint8_t rho[SEED], const uint8_t sigma[SEED],
                            uint8_t k)
{
    const bool keeps_all = kept(k) == k;
    int16_t vector[kept(k)][256] CB_WORD_ALIGNED;
    int16_t sum[256] CB_WORD_ALIGNED, other[256 + OVERRUN] CB_WORD_ALIGNED;

    for (uint8_t i = 0; i < k; i++) {
        int16_t *f = vector[keeps_all ? i : 0];
        sample_transformed(f, sigma, i, k);
        cb_ml_kem_fast_pack(s + CB_ML_KEM_VECTOR_BYTES(i), f, WHOLE);
    }
    for (uint8_t i = 0; i < k; i++) {
        clear(sum);
        for (uint8_t j = 0; j < k; j++) {
            int16_t *f = vector[keeps_all ? j : 0];
            if (!keeps_all)
                cb_ml_kem_fast_unpack(f, s + CB_ML_KEM_VECTOR_BYTES(j), WHOLE);
            sample_matrix(other, rho, i, j);
            cb_ml_kem_fast_multiply_add(sum, f, other);
        }
        cb_ml_kem_fast_rescale(sum);
        sample_transformed(other, sigma, k + i, k);
        add(sum, other);
        cb_ml_kem_fast_pack(t + CB_ML_KEM_VECTOR_BYTES(i), sum, WHOLE);
    }
}

int cb_ml_kem_encrypt(uint8_t *out, const uint8_t *received, const uint8_t *public_key,
                      const uint8_t message[SEED], const uint8_t coins[SEED], uint8_t k)
{
    const bool keeps_all = kept(k) == k;
    int16_t vector[kept(k)][256] CB_WORD_ALIGNED;
    int16_t sum[256] CB_WORD_ALIGNED, other[256 + OVERRUN] CB_WORD_ALIGNED;
    uint32_t differs = 0;

    for (uint8_t i = 0; i <= k; i++) {
        const uint8_t width = i < k ? CB_ML_KEM_U_WIDTH(k) : CB_ML_KEM_V_WIDTH(k);

        clear(sum);
        for (uint8_t j = 0; j < k; j++) {
            int16_t *y = vector[keeps_all ? j : 0];
            if (i == 0 || !keeps_all)
                sample_transformed(y, coins, j, k);
            if (i < k)
                sample_matrix(other, public_key + CB_ML_KEM_VECTOR_BYTES(k), j, i);
            else
                cb_ml_kem_fast_unpack(other, public_key + CB_ML_KEM_VECTOR_BYTES(j), WHOLE);
            cb_ml_kem_fast_multiply_add(sum, y, other);
        }
        cb_ml_kem_fast_inverse_ntt(sum);
        add_noise(sum, coins, k + i, ETA2);
        if (i == k) {
            cb_ml_kem_fast_unpack(other, message, 1);
            add(sum, other);
        }
        cb_ml_kem_fast_pack(out ? out : (uint8_t *)other, sum, width);
        if (out) {
            out += 32 * width;
        } else {
            differs |= difference((uint8_t *)other, received, 32 * (size_t)width);
            received += 32 * width;
        }
    }
    return (int8_t)cb_sign_mask32(differs | (0 - differs));
}

/* It computes -w, which compresses to the same bits as w. */
void cb_ml_kem_decrypt(uint8_t message[SEED], const uint8_t *ciphertext, const uint8_t *s, uint8_t k)
{
    int16_t sum[256] CB_WORD_ALIGNED, u[256] CB_WORD_ALIGNED, other[256] CB_WORD_ALIGNED;

    clear(sum);
    for (uint8_t j = 0; j < k; j++, ciphertext += 32 * CB_ML_KEM_U_WIDTH(k)) {
        cb_ml_kem_fast_unpack(u, ciphertext, CB_ML_KEM_U_WIDTH(k));
        cb_ml_kem_fast_ntt(u);
        cb_ml_kem_fast_unpack(other, s + CB_ML_KEM_VECTOR_BYTES(j), WHOLE);
        cb_ml_kem_fast_multiply_add(sum, other, u);
    }
    cb_ml_kem_fast_inverse_ntt(sum);
    cb_ml_kem_fast_unpack(other, ciphertext, CB_ML_KEM_V_WIDTH(k));
    for (int16_t *a = sum, *v = other; a != sum + 256; a += 4, v += 4)
        a[0] -= v[0], a[1] -= v[1], a[2] -= v[2], a[3] -= v[3];
    cb_ml_kem_fast_pack(message, sum, 1);
}
