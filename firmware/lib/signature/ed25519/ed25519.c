/* Section numbers are those of RFC 8032. */
#include "ed25519.h"

#include <string.h>

#include "curves/modular.h"
#include "edwards.h"
#include "hash/sha-512/sha_512.h"

static const cb_u256_modulus order CB_ROM = {
    CB_U256(0x10000000, 0x00000000, 0x00000000, 0x00000000, 0x14def9de, 0xa2f79cd6, 0x5812631a, 0x5cf5d3ed),
    CB_U256(0x0399411b, 0x7c309a3d, 0xceec73d2, 0x17f5be65, 0xd00e1ba7, 0x68859347, 0xa40611e3, 0x449c0f01),
    (cb_word)0x12547e1b,
};

/* 5.1.5: the secret scalar, and the prefix from which nonces come. */
CB_NOINLINE void expand_seed(cb_u256 scalar, uint8_t prefix[32], const uint8_t seed[32])
{
    cb_sha_512_ctx hash;
    uint8_t digest[64];

    cb_sha_512_init(&hash);
    cb_sha_512_update(&hash, seed, 32);
    cb_sha_512_final(&hash, digest);
    digest[0] &= 0xf8;
    digest[31] = (digest[31] & 0x7f) | 0x40;
    cb_u256_load_le(scalar, digest);
    memcpy(prefix, digest + 32, 32);
}

/* The hash of one or two strings of 32 bytes and the message, modulo the order. */
CB_NOINLINE void hash_to_scalar(cb_u256 out, const uint8_t first[32], const uint8_t *second,
                                const uint8_t *message, size_t length)
{
    cb_sha_512_ctx hash;
    uint8_t digest[64];
    cb_u256 high;

    cb_sha_512_init(&hash);
    cb_sha_512_update(&hash, first, 32);
    cb_sha_512_update(&hash, second, second ? 32 : 0);
    cb_sha_512_update(&hash, message, length);
    cb_sha_512_final(&hash, digest);
    cb_u256_load_le(out, digest);
    cb_u256_load_le(high, digest + 32);
    cb_mod_to_montgomery(high, high, &order);
    cb_mod_to_montgomery(out, out, &order);
    cb_mod_from_montgomery(out, out, &order);
    cb_mod_add(out, out, high, &order);
}

int cb_ed25519_keygen(uint8_t public_key[32], uint8_t secret_key[64], const uint8_t seed[32])
{
    cb_u256 scalar;

    expand_seed(scalar, secret_key + 32, seed);
    cb_edwards_multiply_base(public_key, scalar);
    memcpy(secret_key, seed, 32);
    memcpy(secret_key + 32, public_key, 32);
    return 0;
}

/* 5.1.6 */
int cb_ed25519_sign(uint8_t signature[64], const uint8_t *message, size_t length,
                    const uint8_t secret_key[64])
{
    cb_u256 scalar, r, k;
    uint8_t prefix[32];

    expand_seed(scalar, prefix, secret_key);
    hash_to_scalar(r, prefix, NULL, message, length);
    cb_edwards_multiply_base(signature, r);
    hash_to_scalar(k, signature, secret_key + 32, message, length);
    cb_mod_to_montgomery(k, k, &order);
    cb_mod_multiply(k, k, scalar, &order);
    cb_mod_add(k, k, r, &order);
    cb_u256_store_le(signature + 32, k);
    return 0;
}

/* 5.1.7. An R that is no point, or is not reduced, differs from every encoding that can come out. */
int cb_ed25519_verify(const uint8_t signature[64], const uint8_t *message, size_t length,
                      const uint8_t public_key[32])
{
    cb_u256 s, k;
    uint8_t r[32];

    cb_u256_load_le(s, signature + 32);
    if (!cb_mod_is_reduced(s, &order))
        return -1;
    hash_to_scalar(k, signature, public_key, message, length);
    return cb_edwards_combine(r, s, k, public_key) ? cb_differ(r, signature, sizeof r) : -1;
}
