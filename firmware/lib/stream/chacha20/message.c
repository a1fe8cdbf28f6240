/* ChaCha20's setups (RFC 8439, 2.3) and, on a 32-bit CPU, the stream around its blocks. */
#include "blocks.h"

#include "common/keystream.h"

void cb_chacha20_key_setup(cb_chacha20_ctx *ctx, const uint8_t key[32], size_t iv_length)
{
    (void)iv_length;
    cb_load32_many(ctx->input, key, 8);
}

void cb_chacha20_iv_setup(cb_chacha20_ctx *ctx, const uint8_t iv[12])
{
    cb_load32_many(ctx->input + NONCE, iv, 3);
    ctx->input[COUNTER] = 0;
    ctx->left = 0;
}

#if CB_WORD32
void cb_chacha20_encrypt(cb_chacha20_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor_blocks(ctx, cb_chacha20_xor_blocks, ctx->block, 64, &ctx->left, out, in, length);
}
#endif
