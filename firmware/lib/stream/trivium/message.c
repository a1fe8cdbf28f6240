/* Trivium's key setup and, on a 32-bit CPU, its IV setup and the stream around its blocks. */
#include "blocks.h"

#include <string.h>

#include "common/keystream.h"

void cb_trivium_key_setup(cb_trivium_ctx *ctx, const uint8_t key[10], size_t iv_length)
{
#if CB_WORD32
    CB_UNROLLED
    for (unsigned i = 0; i < sizeof ctx->key; i++)
        ctx->key[i] = key[i];
#else
    memcpy(ctx->key, key, sizeof ctx->key);
#endif
    ctx->iv_length = (uint8_t)iv_length;
}

#if CB_WORD32

/* The key and the IV end at the latest step. */
void cb_trivium_iv_setup(cb_trivium_ctx *ctx, const uint8_t *iv)
{
    uint8_t padded[10];

    if (ctx->iv_length < sizeof padded) {
        memset(padded, 0, sizeof padded);
        memcpy(padded + sizeof padded - ctx->iv_length, iv, ctx->iv_length);
        iv = padded;
    }
    const uint32_t key_start = cb_load16_le(ctx->key), iv_start = cb_load16_le(iv);

    ctx->history[0].c = (uint32_t)7 << (128 - 111);
    ctx->history[1] = (cb_trivium_lanes){key_start << 16, iv_start << 16, 0};
    ctx->history[2] = (cb_trivium_lanes){cb_load32_le(ctx->key + 2), cb_load32_le(iv + 2), 0};
    ctx->history[3] = (cb_trivium_lanes){cb_load32_le(ctx->key + 6), cb_load32_le(iv + 6), 0};
    ctx->left = 0;
    cb_trivium_warm_up(ctx);
}

void cb_trivium_encrypt(cb_trivium_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor_blocks(ctx, cb_trivium_xor_blocks, ctx->block, 16, &ctx->left, out, in, length);
}

#endif
