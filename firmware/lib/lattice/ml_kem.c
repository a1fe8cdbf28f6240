/* Algorithm numbers are those of FIPS 203. A secret key is s, the public key, its hash, and z. */
#include "ml_kem.h"

#include <string.h>

#include "common/bytes.h"
#include "common/declassify.h"
#include "keccak/sponge.h"
#include "ml_kem_poly.h"

enum { SEED = 32, PACKED = 384, ETA2 = 2 };

/* Table 2. */
#define ETA1(k) ((k) == 2 ? 3 : 2)
#define U_WIDTH(k) ((k) == 4 ? 11 : 10)
#define V_WIDTH(k) ((k) == 4 ? 5 : 4)
#define VECTOR_BYTES(k) (PACKED * (size_t)(k))
#define PUBLIC_KEY_BYTES(k) (VECTOR_BYTES(k) + SEED)
#define CIPHERTEXT_BYTES(k) (32 * (size_t)(U_WIDTH(k) * (k) + V_WIDTH(k)))

typedef enum { G, H, J } hash_function;

/* 4.1. The input is `first`, of 32 bytes unless it is null, and then `rest`. G gives 64 bytes. */
CB_NOINLINE void hash(uint8_t *out, hash_function function, const uint8_t *first, const uint8_t *rest,
                      size_t length)
{
    cb_sponge sponge;

    cb_sponge_init(&sponge, function == G ? CB_SHA3_512_RATE : CB_SHA3_256_RATE,
                   function == J ? CB_SHAKE_SUFFIX : CB_SHA3_SUFFIX);
    cb_sponge_absorb(&sponge, first, first ? SEED : 0);
    cb_sponge_absorb(&sponge, rest, length);
    cb_sponge_squeeze(&sponge, out, function == G ? 2 * SEED : SEED);
}

static void clear(uint16_t f[256])
{
    memset(f, 0, 256 * sizeof *f);
}

static void sample_transformed(uint16_t f[256], const uint8_t seed[SEED], uint8_t nonce, uint8_t k)
{
    clear(f);
    cb_ml_kem_add_noise(f, seed, nonce, ETA1(k));
    cb_ml_kem_ntt(f);
}

/* Algorithm 13, from rho and sigma. */
CB_NOINLINE void make_vectors(uint8_t *t, uint8_t *s, const uint8_t rho[SEED], const uint8_t sigma[SEED],
                              uint8_t k)
{
    uint16_t sum[256], f[256];

    for (uint8_t i = 0; i < k; i++) {
        sample_transformed(f, sigma, i, k);
        cb_ml_kem_pack(s + VECTOR_BYTES(i), f, CB_ML_KEM_WHOLE);
    }
    for (uint8_t i = 0; i < k; i++, t += PACKED) {
        clear(sum);
        for (uint8_t j = 0; j < k; j++) {
            clear(f);
            cb_ml_kem_add_unpacked(f, s + VECTOR_BYTES(j), CB_ML_KEM_WHOLE);
            cb_ml_kem_add_matrix_product(sum, f, rho, i, j);
        }
        cb_ml_kem_rescale(sum);
        sample_transformed(f, sigma, k + i, k);
        for (uint16_t n = 0; n < 256; n++)
            sum[n] = cb_ml_kem_reduce_once(sum[n] + f[n]);
        cb_ml_kem_pack(t, sum, CB_ML_KEM_WHOLE);
    }
}

/* Algorithm 14, with v as one more row. It writes to `out`, or if that is null compares with `received`.
 * Returns -1 if they differ, and else 0.
 */
CB_NOINLINE int encrypt(uint8_t *out, const uint8_t *received, const uint8_t *public_key,
                        const uint8_t message[SEED], const uint8_t coins[SEED], uint8_t k)
{
    uint16_t sum[256], y[256];
    int differs = 0;

    for (uint8_t i = 0; i <= k; i++) {
        const uint8_t width = i < k ? U_WIDTH(k) : V_WIDTH(k);

        clear(sum);
        for (uint8_t j = 0; j < k; j++) {
            sample_transformed(y, coins, j, k);
            if (i < k)
                cb_ml_kem_add_matrix_product(sum, y, public_key + VECTOR_BYTES(k), j, i);
            else
                cb_ml_kem_add_packed_product(sum, y, public_key + VECTOR_BYTES(j), false);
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

/* Algorithm 15. */
CB_NOINLINE void decrypt(uint8_t message[SEED], const uint8_t *ciphertext, const uint8_t *s, uint8_t k)
{
    uint16_t sum[256], u[256];

    clear(sum);
    for (uint8_t j = 0; j < k; j++, ciphertext += 32 * U_WIDTH(k), s += PACKED) {
        clear(u);
        cb_ml_kem_add_unpacked(u, ciphertext, U_WIDTH(k));
        cb_ml_kem_ntt(u);
        cb_ml_kem_add_packed_product(sum, u, s, true);
    }
    cb_ml_kem_inverse_ntt(sum);
    for (uint16_t *a = sum; a != sum + 256; a++)
        *a = cb_ml_kem_reduce_once(CB_ML_KEM_Q - *a);
    cb_ml_kem_add_unpacked(sum, ciphertext, V_WIDTH(k));
    cb_ml_kem_pack(message, sum, 1);
}

/* Algorithm 16. */
int cb_ml_kem_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[64], uint8_t k)
{
    uint8_t *copy = secret_key + VECTOR_BYTES(k), *tail = copy + PUBLIC_KEY_BYTES(k);

    hash(tail, G, seed, &k, 1); /* Rho and sigma wait where the hash and z will be. */
    CB_DECLASSIFY(tail, SEED);
    make_vectors(public_key, secret_key, tail, tail + SEED, k);
    memcpy(public_key + VECTOR_BYTES(k), tail, SEED);
    memcpy(copy, public_key, PUBLIC_KEY_BYTES(k));
    hash(tail, H, NULL, public_key, PUBLIC_KEY_BYTES(k));
    memcpy(tail + SEED, seed + SEED, SEED);
    return 0;
}

/* Algorithm 17, after the check of 7.2. */
int cb_ml_kem_encapsulate(uint8_t *ciphertext, uint8_t shared[32], const uint8_t *public_key,
                          const uint8_t coins[32], uint8_t k)
{
    uint8_t derived[2 * SEED];

    for (uint8_t i = 0; i < k; i++) {
        if (!cb_ml_kem_is_reduced(public_key + VECTOR_BYTES(i))) {
            memset(ciphertext, 0, CIPHERTEXT_BYTES(k));
            memset(shared, 0, SEED);
            return -1;
        }
    }
    hash(derived, H, NULL, public_key, PUBLIC_KEY_BYTES(k));
    hash(derived, G, coins, derived, SEED);
    encrypt(ciphertext, NULL, public_key, coins, derived + SEED, k);
    memcpy(shared, derived, SEED);
    return 0;
}

/* Algorithm 18, after the check of 7.3. */
int cb_ml_kem_decapsulate(uint8_t shared[32], const uint8_t *ciphertext, const uint8_t *secret_key, uint8_t k)
{
    const uint8_t *public_key = secret_key + VECTOR_BYTES(k), *tail = public_key + PUBLIC_KEY_BYTES(k);
    uint8_t derived[2 * SEED], *message = shared;

    CB_DECLASSIFY(public_key, PUBLIC_KEY_BYTES(k) + SEED);
    hash(derived, H, NULL, public_key, PUBLIC_KEY_BYTES(k));
    if (memcmp(derived, tail, SEED)) {
        memset(shared, 0, SEED);
        return -1;
    }
    decrypt(message, ciphertext, secret_key, k);
    hash(derived, G, message, tail, SEED);
    uint8_t rejects = (uint8_t)encrypt(NULL, ciphertext, public_key, message, derived + SEED, k);
    CB_OPAQUE(rejects);
    hash(shared, J, tail + SEED, ciphertext, CIPHERTEXT_BYTES(k));
    for (uint8_t i = 0; i < SEED; i++)
        shared[i] = derived[i] ^ ((derived[i] ^ shared[i]) & rejects);
    return 0;
}
