/* DESXL, big-endian. The key is a DES key (the lowest bit of each byte is ignored), the whitening key for
 * the input and the one for the output. `out` may be `in`.
 */
#ifndef CB_DESXL_H
#define CB_DESXL_H

#include <stdint.h>

#include "common/word32.h"

typedef struct {
    uint8_t whitening[2][8];
    uint8_t round_keys[16 * 8] CB_WORD_ALIGNED; /* six bits to a byte */
} cb_desxl_ctx;

void cb_desxl_key_setup(cb_desxl_ctx *ctx, const uint8_t key[24]);
void cb_desxl_encrypt(const cb_desxl_ctx *ctx, uint8_t out[8], const uint8_t in[8]);
void cb_desxl_decrypt(const cb_desxl_ctx *ctx, uint8_t out[8], const uint8_t in[8]);

#endif
