/* ECDH on P-256 (NIST SP 800-56A, 5.7.1.2). Numbers are big-endian. A public key is x and then y, without
 * the byte 04 that SEC 1 puts first.
 */
#ifndef CB_ECDH_P256_H
#define CB_ECDH_P256_H

#include <stdint.h>

#define CB_ECDH_P256_SECRET_KEY_BYTES 32
#define CB_ECDH_P256_PUBLIC_KEY_BYTES 64
#define CB_ECDH_P256_SHARED_BYTES 32

/* A secret key is 32 random bytes. One in 2^32 is not from 1 to n - 1: it gets -1, and you draw again. */
int cb_ecdh_p256_keygen(uint8_t public_key[64], const uint8_t secret_key[32]);
/* Returns 0; or -1 and zeros for such a secret key, or a peer's key that is not a point of the curve. */
int cb_ecdh_p256_exchange(uint8_t shared[32], const uint8_t secret_key[32], const uint8_t peer_key[64]);

#endif
