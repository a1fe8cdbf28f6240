/* An AEAD over a block cipher that needs its lengths first, as CCM does. */
#include <stddef.h>
#include <stdint.h>

#include "common/base.h"

typedef struct {
    CB_BASE_NAME(ctx) cipher;
    uint8_t tag[16];
} cb_counted_ctx;

#define cb_counted_table_setup CB_BASE_NAME(table_setup)

void cb_counted_init(cb_counted_ctx *ctx, const uint8_t *key, const uint8_t *nonce);
void cb_counted_lengths(cb_counted_ctx *ctx, size_t aad_length, size_t length);
void cb_counted_aad(cb_counted_ctx *ctx, const uint8_t *in, size_t length);
void cb_counted_encrypt(cb_counted_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
void cb_counted_decrypt(cb_counted_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
void cb_counted_tag(cb_counted_ctx *ctx, uint8_t *tag);
int cb_counted_verify(cb_counted_ctx *ctx, const uint8_t *tag);
