/* ChaCha20 (RFC 8439), with the block counter starting at 0. One nonce serves for at most 256 GiB.
 * Calls continue one stream. `out` may be `in`.
 */
#ifndef CB_CHACHA20_H
#define CB_CHACHA20_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

typedef struct {
    uint32_t input[12]; /* words 4 to 15 of the state: key, counter and nonce */
    uint8_t left;
    uint8_t block[64] CB_WORD_ALIGNED;
} cb_chacha20_ctx;

/* `iv_length` is always 12; it is there so that all stream ciphers are called alike. */
void cb_chacha20_key_setup(cb_chacha20_ctx *ctx, const uint8_t key[32], size_t iv_length);
void cb_chacha20_iv_setup(cb_chacha20_ctx *ctx, const uint8_t iv[12]);
void cb_chacha20_encrypt(cb_chacha20_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_chacha20_decrypt cb_chacha20_encrypt

#endif
