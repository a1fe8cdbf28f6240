/* Ed25519 (RFC 8032, 5.1). No output may overlap an input. */
#ifndef CB_ED25519_H
#define CB_ED25519_H

#include <stddef.h>
#include <stdint.h>

#define CB_ED25519_SEED_BYTES 32
#define CB_ED25519_SECRET_KEY_BYTES 64
#define CB_ED25519_PUBLIC_KEY_BYTES 32
#define CB_ED25519_SIGNATURE_BYTES 64

/* The seed is 32 random bytes, which the RFC calls the private key. The secret key is the seed and then the
 * public key. Keep it whole: to sign with another public key in it reveals the key. Returns 0.
 */
int cb_ed25519_keygen(uint8_t public_key[32], uint8_t secret_key[64], const uint8_t seed[32]);
/* Returns 0. */
int cb_ed25519_sign(uint8_t signature[64], const uint8_t *message, size_t length,
                    const uint8_t secret_key[64]);
/* 0 if the signature is right, and else -1. It checks the equation without the cofactor, and refuses numbers
 * that are not reduced and public keys of small order.
 */
int cb_ed25519_verify(const uint8_t signature[64], const uint8_t *message, size_t length,
                      const uint8_t public_key[32]);

#endif
