/* The candidates for k of RFC 6979, 3.2, with HMAC-SHA-256 and a 256-bit order. */
#ifndef CB_NONCES_H
#define CB_NONCES_H

#include <stdint.h>

typedef struct {
    uint8_t key[32];
    uint8_t candidate[32]; /* V */
} cb_nonces;

/* `digest` is reduced modulo the order. */
void cb_nonces_first(cb_nonces *nonces, const uint8_t secret_key[32], const uint8_t digest[32]);
void cb_nonces_next(cb_nonces *nonces);

#endif
