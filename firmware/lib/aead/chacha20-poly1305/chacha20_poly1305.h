/* ChaCha20-Poly1305 (RFC 8439, 2.8). `out` may be `in`.
 *
 * After `init`: any calls of `aad`, then any of `encrypt` or of `decrypt`, then one of `tag` or `verify`.
 * A nonce must never be used twice with one key. A message has less than 256 GiB.
 */
#ifndef CB_CHACHA20_POLY1305_H
#define CB_CHACHA20_POLY1305_H

#include "poly1305.h"
#include "stream/chacha20/chacha20.h"

typedef struct {
    uint8_t used; /* how many bytes of `block` have met input */
    uint8_t block[16] CB_WORD_ALIGNED;
    uint64_t aad_length, length;
    cb_poly1305 mac;
    cb_chacha20_ctx stream;
} cb_chacha20_poly1305_ctx;

void cb_chacha20_poly1305_init(cb_chacha20_poly1305_ctx *ctx, const uint8_t key[32], const uint8_t nonce[12]);
void cb_chacha20_poly1305_aad(cb_chacha20_poly1305_ctx *ctx, const uint8_t *in, size_t length);
void cb_chacha20_poly1305_encrypt(cb_chacha20_poly1305_ctx *ctx, uint8_t *out, const uint8_t *in,
                                  size_t length);
void cb_chacha20_poly1305_decrypt(cb_chacha20_poly1305_ctx *ctx, uint8_t *out, const uint8_t *in,
                                  size_t length);
void cb_chacha20_poly1305_tag(cb_chacha20_poly1305_ctx *ctx, uint8_t out[16]);
/* 0 if the tag is right. Otherwise -1, and the caller must discard what was decrypted. */
int cb_chacha20_poly1305_verify(cb_chacha20_poly1305_ctx *ctx, const uint8_t tag[16]);

#endif
