/* CLEFIA with a 128-bit key (RFC 6114). `out` may be `in`. */
#ifndef CB_CLEFIA_H
#define CB_CLEFIA_H

#include <stdint.h>

#include "common/word32.h"

typedef struct {
    uint8_t whitening[16] CB_WORD_ALIGNED;
    uint8_t round_keys[18 * 8];
} cb_clefia_ctx;

void cb_clefia_key_setup(cb_clefia_ctx *ctx, const uint8_t key[16]);
void cb_clefia_encrypt(const cb_clefia_ctx *ctx, uint8_t out[16], const uint8_t in[16]);
void cb_clefia_decrypt(const cb_clefia_ctx *ctx, uint8_t out[16], const uint8_t in[16]);

#endif
