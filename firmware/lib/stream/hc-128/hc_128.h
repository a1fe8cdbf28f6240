/* HC-128. Its two tables alone take 4 KB. Calls continue one stream. `out` may be `in`. */
#ifndef CB_HC_128_H
#define CB_HC_128_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

typedef struct {
    uint16_t step; /* modulo 1024 */
    uint8_t left;
    uint8_t block[16] CB_WORD_ALIGNED;
    uint32_t key[4];
    uint32_t tables[1024]; /* P, then Q */
} cb_hc_128_ctx;

/* `iv_length` is always 16; it is there so that all stream ciphers are called alike. */
void cb_hc_128_key_setup(cb_hc_128_ctx *ctx, const uint8_t key[16], size_t iv_length);
void cb_hc_128_iv_setup(cb_hc_128_ctx *ctx, const uint8_t iv[16]);
void cb_hc_128_encrypt(cb_hc_128_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_hc_128_decrypt cb_hc_128_encrypt

#endif
