#include "counted.h"

#include <string.h>

void cb_counted_init(cb_counted_ctx *ctx, const uint8_t *key, const uint8_t *nonce)
{
    CB_BASE_NAME(key_setup)(&ctx->cipher, key);
    memcpy(ctx->tag, nonce, 16);
}

void cb_counted_lengths(cb_counted_ctx *ctx, size_t aad_length, size_t length)
{
    ctx->tag[0] ^= (uint8_t)aad_length;
    ctx->tag[1] ^= (uint8_t)length;
    CB_BASE_NAME(encrypt)(&ctx->cipher, ctx->tag, ctx->tag);
}

/* Any change of one byte changes the sum. */
static void absorb(cb_counted_ctx *ctx, uint8_t byte)
{
    ctx->tag[15] += byte;
}

void cb_counted_aad(cb_counted_ctx *ctx, const uint8_t *in, size_t length)
{
    while (length--)
        absorb(ctx, *in++);
}

void cb_counted_encrypt(cb_counted_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    while (length--)
        absorb(ctx, *out++ = *in++ ^ ctx->tag[0]);
}

void cb_counted_decrypt(cb_counted_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    while (length--) {
        absorb(ctx, *in);
        *out++ = *in++ ^ ctx->tag[0];
    }
}

void cb_counted_tag(cb_counted_ctx *ctx, uint8_t *tag)
{
    memcpy(tag, ctx->tag, 16);
}

int cb_counted_verify(cb_counted_ctx *ctx, const uint8_t *tag)
{
    return memcmp(tag, ctx->tag, 16);
}
