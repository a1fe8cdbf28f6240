/* It has its own HMAC, so that a program stays free to bind that template to another hash. */
#include "nonces.h"

#include "hash/sha-256/sha_256.h"

enum { BYTES = 32, INNER = 0x36, OUTER = 0x5c };

static void begin(cb_sha_256_ctx *hash, const uint8_t key[BYTES], uint8_t pad)
{
    cb_sha_256_init(hash);
    for (uint8_t i = 0; i < 64; i++) {
        const uint8_t byte = pad ^ (i < BYTES ? key[i] : 0);
        cb_sha_256_update(hash, &byte, 1);
    }
}

static void finish(cb_sha_256_ctx *hash, const uint8_t key[BYTES], uint8_t out[BYTES])
{
    uint8_t inner[BYTES];

    cb_sha_256_final(hash, inner);
    begin(hash, key, OUTER);
    cb_sha_256_update(hash, inner, BYTES);
    cb_sha_256_final(hash, out);
}

/* V = HMAC_K(V) */
CB_NOINLINE void advance(cb_nonces *nonces)
{
    cb_sha_256_ctx hash;

    begin(&hash, nonces->key, INNER);
    cb_sha_256_update(&hash, nonces->candidate, BYTES);
    finish(&hash, nonces->key, nonces->candidate);
}

/* K = HMAC_K(V || separator || secret_key || digest), where the last two may be left out. */
CB_NOINLINE void rekey(cb_nonces *nonces, uint8_t separator, const uint8_t *secret_key, const uint8_t *digest)
{
    cb_sha_256_ctx hash;

    begin(&hash, nonces->key, INNER);
    cb_sha_256_update(&hash, nonces->candidate, BYTES);
    cb_sha_256_update(&hash, &separator, 1);
    if (secret_key) {
        cb_sha_256_update(&hash, secret_key, BYTES);
        cb_sha_256_update(&hash, digest, BYTES);
    }
    finish(&hash, nonces->key, nonces->key);
}

void cb_nonces_first(cb_nonces *nonces, const uint8_t secret_key[32], const uint8_t digest[32])
{
    memset(nonces->key, 0, BYTES);
    memset(nonces->candidate, 1, BYTES);
    for (uint8_t separator = 0; separator < 2; separator++) {
        rekey(nonces, separator, secret_key, digest);
        advance(nonces);
    }
    advance(nonces);
}

void cb_nonces_next(cb_nonces *nonces)
{
    rekey(nonces, 0, NULL, NULL);
    advance(nonces);
    advance(nonces);
}
