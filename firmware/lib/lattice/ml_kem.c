/* Algorithm numbers are those of FIPS 203. A secret key is s, the public key, its hash, and z. */
#include "ml_kem.h"

#include <string.h>

#include "common/declassify.h"
#include "keccak/sponge.h"
#include "ml_kem_pke.h"

enum { SEED = CB_ML_KEM_SEED, Q = CB_ML_KEM_Q };

#define PUBLIC_KEY_BYTES(k) (CB_ML_KEM_VECTOR_BYTES(k) + SEED)
#define CIPHERTEXT_BYTES(k) (32 * (size_t)(CB_ML_KEM_U_WIDTH(k) * (k) + CB_ML_KEM_V_WIDTH(k)))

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

CB_NOINLINE bool is_reduced(const uint8_t in[384])
{
    for (const uint8_t *end = in + 384; in != end; in += 3) {
        uint16_t pair[2];
        cb_ml_kem_split(pair, in);
        if (pair[0] >= Q || pair[1] >= Q)
            return false;
    }
    return true;
}

/* Algorithm 16. */
int cb_ml_kem_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[64], uint8_t k)
{
    uint8_t *copy = secret_key + CB_ML_KEM_VECTOR_BYTES(k), *tail = copy + PUBLIC_KEY_BYTES(k);

    hash(tail, G, seed, &k, 1); /* Rho and sigma wait where the hash and z will be. */
    CB_DECLASSIFY(tail, SEED);
    cb_ml_kem_make_vectors(public_key, secret_key, tail, tail + SEED, k);
    memcpy(public_key + CB_ML_KEM_VECTOR_BYTES(k), tail, SEED);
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
        if (!is_reduced(public_key + CB_ML_KEM_VECTOR_BYTES(i))) {
            memset(ciphertext, 0, CIPHERTEXT_BYTES(k));
            memset(shared, 0, SEED);
            return -1;
        }
    }
    hash(derived, H, NULL, public_key, PUBLIC_KEY_BYTES(k));
    hash(derived, G, coins, derived, SEED);
    cb_ml_kem_encrypt(ciphertext, NULL, public_key, coins, derived + SEED, k);
    memcpy(shared, derived, SEED);
    return 0;
}

/* Algorithm 18, after the check of 7.3. */
int cb_ml_kem_decapsulate(uint8_t shared[32], const uint8_t *ciphertext, const uint8_t *secret_key, uint8_t k)
{
    const uint8_t *public_key = secret_key + CB_ML_KEM_VECTOR_BYTES(k),
                  *tail = public_key + PUBLIC_KEY_BYTES(k);
    uint8_t derived[2 * SEED], *message = shared;

    CB_DECLASSIFY(public_key, PUBLIC_KEY_BYTES(k) + SEED);
    hash(derived, H, NULL, public_key, PUBLIC_KEY_BYTES(k));
    if (memcmp(derived, tail, SEED)) {
        memset(shared, 0, SEED);
        return -1;
    }
    cb_ml_kem_decrypt(message, ciphertext, secret_key, k);
    hash(derived, G, message, tail, SEED);
    uint8_t rejects = (uint8_t)cb_ml_kem_encrypt(NULL, ciphertext, public_key, message, derived + SEED, k);
    CB_OPAQUE(rejects);
    hash(shared, J, tail + SEED, ciphertext, CIPHERTEXT_BYTES(k));
    for (uint8_t i = 0; i < SEED; i++)
        shared[i] = derived[i] ^ ((derived[i] ^ shared[i]) & rejects);
    return 0;
}
