#include "hmac.h"

#include <string.h>

enum { BLOCK = CB_BASE_BLOCK_BYTES, INNER_PAD = 0x36, OUTER_PAD = 0x5c };

static void start_hash(cb_hmac_ctx *ctx, uint8_t change)
{
    uint8_t *byte = ctx->padded_key;

#if CB_WORD32
    for (uint8_t count = BLOCK / 4; count; count--, byte += 4)
        cb_xor32_aligned(byte, byte, change * UINT32_C(0x01010101));
#else
    for (uint8_t count = BLOCK; count; count--)
        *byte++ ^= change;
#endif
    CB_BASE_NAME(init)(&ctx->hash);
    CB_BASE_NAME(update)(&ctx->hash, ctx->padded_key, BLOCK);
}

void cb_hmac_init(cb_hmac_ctx *ctx, const uint8_t *key, size_t key_length)
{
    memset(ctx->padded_key, 0, BLOCK);
    if (key_length > BLOCK) {
        CB_BASE_NAME(init)(&ctx->hash);
        CB_BASE_NAME(update)(&ctx->hash, key, key_length);
        CB_BASE_NAME(final)(&ctx->hash, ctx->padded_key);
    } else if (key_length) {
        memcpy(ctx->padded_key, key, key_length);
    }
    start_hash(ctx, INNER_PAD);
}

void cb_hmac_update(cb_hmac_ctx *ctx, const uint8_t *in, size_t length)
{
    CB_BASE_NAME(update)(&ctx->hash, in, length);
}

void cb_hmac_final(cb_hmac_ctx *ctx, uint8_t out[CB_BASE_DIGEST_BYTES])
{
    CB_BASE_NAME(final)(&ctx->hash, out);
    start_hash(ctx, INNER_PAD ^ OUTER_PAD);
    CB_BASE_NAME(update)(&ctx->hash, out, CB_BASE_DIGEST_BYTES);
    CB_BASE_NAME(final)(&ctx->hash, out);
}
