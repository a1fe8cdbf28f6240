/* X25519 (RFC 7748). A secret key is any 32 random bytes. */
#ifndef CB_X25519_H
#define CB_X25519_H

#include <stdint.h>

#define CB_X25519_SECRET_KEY_BYTES 32
#define CB_X25519_PUBLIC_KEY_BYTES 32
#define CB_X25519_SHARED_BYTES 32

/* Returns 0. */
int cb_x25519_keygen(uint8_t public_key[32], const uint8_t secret_key[32]);
/* Returns -1 if the shared secret is all zeros, as it is for a peer's key of small order, and else 0. */
int cb_x25519_exchange(uint8_t shared[32], const uint8_t secret_key[32], const uint8_t peer_key[32]);

#endif
