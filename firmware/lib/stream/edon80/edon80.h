/* Edon80, as in the eSTREAM test suite. `iv_length` is 8. Calls continue one stream. `out` may be `in`. */
#ifndef CB_EDON80_H
#define CB_EDON80_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

typedef struct {
    uint8_t cells[80]; /* 4 times the number of the cell's square, plus its digit */
    uint8_t block[4] CB_WORD_ALIGNED;
    uint8_t left;
    uint8_t key[10];
} cb_edon80_ctx;

void cb_edon80_key_setup(cb_edon80_ctx *ctx, const uint8_t key[10], size_t iv_length);
void cb_edon80_iv_setup(cb_edon80_ctx *ctx, const uint8_t iv[8]);
void cb_edon80_encrypt(cb_edon80_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_edon80_decrypt cb_edon80_encrypt

#endif
