/* Phelix, with a 128-bit tag. CB_PHELIX_KEY_BITS chooses 128 or 256. `out` may be `in`.
 *
 * After an IV setup: any calls of `aad`, then any of `encrypt` or of `decrypt`, then one of `tag` or
 * `verify`. An IV must never be used twice, and serves for less than 4 GiB of data in all.
 */
#ifndef CB_PHELIX_H
#define CB_PHELIX_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

#ifndef CB_PHELIX_KEY_BITS
#define CB_PHELIX_KEY_BITS 128
#elif CB_PHELIX_KEY_BITS % 32 || CB_PHELIX_KEY_BITS < 32 || CB_PHELIX_KEY_BITS > 256
#error "CB_PHELIX_KEY_BITS is a multiple of 32, up to 256; only 128 and 256 are tested"
#endif

typedef struct {
    uint32_t z[5];
    uint32_t step;
    uint32_t aad_length;
    uint8_t
        word[4] CB_WORD_ALIGNED; /* the input of the step under way, and then what is left of its keystream */
    uint8_t used;                /* how many bytes of `word` are input */
    uint8_t in_aad;
    uint32_t history[4];
    uint32_t key[8];
    uint32_t nonce_key[8];
} cb_phelix_ctx;

/* `iv_length` is always 16; it is there so that all stream ciphers are called alike. */
void cb_phelix_key_setup(cb_phelix_ctx *ctx, const uint8_t key[CB_PHELIX_KEY_BITS / 8], size_t iv_length);
void cb_phelix_iv_setup(cb_phelix_ctx *ctx, const uint8_t iv[16]);
void cb_phelix_aad(cb_phelix_ctx *ctx, const uint8_t *in, size_t length);
void cb_phelix_encrypt(cb_phelix_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
void cb_phelix_decrypt(cb_phelix_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
void cb_phelix_tag(cb_phelix_ctx *ctx, uint8_t out[16]);
/* 0 if the tag is right. Otherwise -1, and the caller must discard what was decrypted. */
int cb_phelix_verify(cb_phelix_ctx *ctx, const uint8_t tag[16]);

#endif
