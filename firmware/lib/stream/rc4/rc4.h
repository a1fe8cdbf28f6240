/* RC4, with no keystream dropped. It has no IV, so a key serves for one stream. `out` may be `in`. */
#ifndef CB_RC4_H
#define CB_RC4_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

#ifndef CB_RC4_KEY_BITS
#define CB_RC4_KEY_BITS 128
#endif

typedef struct {
    uint8_t s[256] CB_WORD_ALIGNED;
    uint8_t i, j;
} cb_rc4_ctx;

/* `iv_length` is always 0; it is there so that all stream ciphers are called alike. */
void cb_rc4_key_setup(cb_rc4_ctx *ctx, const uint8_t key[CB_RC4_KEY_BITS / 8], size_t iv_length);
void cb_rc4_encrypt(cb_rc4_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_rc4_decrypt cb_rc4_encrypt

#endif
