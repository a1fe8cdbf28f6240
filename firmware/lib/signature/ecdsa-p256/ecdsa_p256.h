/* ECDSA on P-256 with SHA-256 (FIPS 186-5) and the nonces of RFC 6979. No output may overlap an input.
 *
 * Numbers are big-endian. A public key is x and then y, and a signature r and then s: there is no DER.
 */
#ifndef CB_ECDSA_P256_H
#define CB_ECDSA_P256_H

#include <stddef.h>
#include <stdint.h>

#define CB_ECDSA_P256_SEED_BYTES 32
#define CB_ECDSA_P256_SECRET_KEY_BYTES 32
#define CB_ECDSA_P256_PUBLIC_KEY_BYTES 64
#define CB_ECDSA_P256_SIGNATURE_BYTES 64

/* The seed is 32 random bytes, and becomes the secret key. One in 2^32 is not from 1 to n - 1: it gets -1,
 * and you draw again.
 */
int cb_ecdsa_p256_keygen(uint8_t public_key[64], uint8_t secret_key[32], const uint8_t seed[32]);
/* Returns 0; or -1 and zeros for such a secret key. */
int cb_ecdsa_p256_sign(uint8_t signature[64], const uint8_t *message, size_t length,
                       const uint8_t secret_key[32]);
/* 0 if the signature is right, and else -1. */
int cb_ecdsa_p256_verify(const uint8_t signature[64], const uint8_t *message, size_t length,
                         const uint8_t public_key[64]);

#endif
