/* Ascon-Hash256 (NIST SP 800-232) on interleaved words: `init`, any calls of `update`, then `final`. */
#ifndef CB_ASCON_HASH256_WORD32_H
#define CB_ASCON_HASH256_WORD32_H

#include "aead/ascon-aead128/interleaved.h"

typedef struct {
    cb_ascon_word state[5];
    uint8_t used; /* how many bytes of the rate have met input */
} cb_ascon_hash256_ctx;

void cb_ascon_hash256_init(cb_ascon_hash256_ctx *ctx);
void cb_ascon_hash256_update(cb_ascon_hash256_ctx *ctx, const uint8_t *in, size_t length);
void cb_ascon_hash256_final(cb_ascon_hash256_ctx *ctx, uint8_t out[32]);

#endif
