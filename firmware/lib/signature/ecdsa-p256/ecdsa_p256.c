/* Section numbers are those of FIPS 186-5. */
#include "ecdsa_p256.h"

#include "common/declassify.h"
#include "curves/p256.h"
#include "hash/sha-256/sha_256.h"
#include "nonces.h"

#define ORDER (&cb_p256_order)

CB_NOINLINE void hash_to_scalar(cb_u256 e, const uint8_t *message, size_t length)
{
    cb_sha_256_ctx hash;
    uint8_t digest[32];

    cb_sha_256_init(&hash);
    cb_sha_256_update(&hash, message, length);
    cb_sha_256_final(&hash, digest);
    cb_u256_load_be(e, digest);
    cb_mod_reduce_once(e, 0, ORDER);
}

static void x_to_scalar(cb_p256_point *p)
{
    cb_p256_to_number(p->x);
    cb_mod_reduce_once(p->x, 0, ORDER);
}

int cb_ecdsa_p256_keygen(uint8_t public_key[64], uint8_t secret_key[32], const uint8_t seed[32])
{
    memcpy(secret_key, seed, 32);
    return cb_p256_public_key(public_key, secret_key);
}

/* 6.4.1, steps 4 to 11. False if another nonce is needed. */
CB_NOINLINE bool sign_with(uint8_t signature[64], const uint8_t nonce[32], const cb_u256 d, const cb_u256 e)
{
    cb_p256_point p;
    cb_word *r = p.x, *s = p.y;
    cb_u256 k;

    if (!cb_p256_load_scalar(k, nonce))
        return false;
    cb_p256_multiply_base(&p, k);
    x_to_scalar(&p);
    cb_mod_to_montgomery(s, r, ORDER);
    cb_mod_multiply(s, s, d, ORDER);
    cb_mod_add(s, s, e, ORDER);
    cb_mod_invert(k, k, ORDER);
    cb_mod_multiply(s, s, k, ORDER);
    CB_DECLASSIFY(&p, sizeof p); /* It is the signature. */
    cb_u256_store_be(signature, r);
    cb_u256_store_be(signature + 32, s);
    return !cb_u256_is_zero(r) && !cb_u256_is_zero(s);
}

int cb_ecdsa_p256_sign(uint8_t signature[64], const uint8_t *message, size_t length,
                       const uint8_t secret_key[32])
{
    cb_nonces nonces;
    cb_u256 d, e;

    if (!cb_p256_load_scalar(d, secret_key)) {
        memset(signature, 0, 64);
        return -1;
    }
    hash_to_scalar(e, message, length);
    cb_u256_store_be(signature, e);
    cb_nonces_first(&nonces, secret_key, signature);
    while (!sign_with(signature, nonces.candidate, d, e))
        cb_nonces_next(&nonces);
    return 0;
}

/* 6.4.2 */
int cb_ecdsa_p256_verify(const uint8_t signature[64], const uint8_t *message, size_t length,
                         const uint8_t public_key[64])
{
    cb_p256_point p;
    cb_u256 r, u, v;

    if (!cb_p256_load_scalar(r, signature) || !cb_p256_load_scalar(v, signature + 32) ||
        !cb_p256_load_point(&p, public_key))
        return -1;
    hash_to_scalar(u, message, length);
    cb_mod_invert(v, v, ORDER);
    cb_mod_multiply(u, u, v, ORDER);
    cb_mod_multiply(v, v, r, ORDER);
    cb_p256_multiply_point(&p, v);
    if (!cb_p256_add_base_multiple(&p, u))
        return -1;
    x_to_scalar(&p);
    return memcmp(p.x, r, sizeof r) ? -1 : 0;
}
