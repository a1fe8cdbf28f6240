#include "ctr.h"

#include "common/keystream.h"
#include "common/word_blocks.h"

enum { BLOCK = CB_BASE_BLOCK_BYTES };

void cb_ctr_key_setup(cb_ctr_ctx *ctx, const uint8_t *key, size_t iv_length)
{
    (void)iv_length;
    CB_BASE_NAME(key_setup)(&ctx->cipher, key);
}

void cb_ctr_iv_setup(cb_ctr_ctx *ctx, const uint8_t iv[BLOCK])
{
    cb_copy_block(ctx->counter, iv, BLOCK);
    ctx->left = 0;
}

#if CB_WORD32

CB_INLINE void next_block(void *context, uint8_t *block)
{
    cb_ctr_ctx *ctx = context;

    CB_BASE_NAME(encrypt)(&ctx->cipher, block, ctx->counter);
    cb_count_block(ctx->counter, BLOCK);
}

#else

/* The carry goes through every byte, so that the time doesn't depend on the counter. */
static void next_block(void *context, uint8_t *block)
{
    cb_ctr_ctx *ctx = context;
    uint8_t *byte = ctx->counter + BLOCK;
    unsigned sum = 1;

    CB_BASE_NAME(encrypt)(&ctx->cipher, block, ctx->counter);
    for (uint8_t count = BLOCK; count; count--) {
        sum += *--byte;
        *byte = (uint8_t)sum;
        sum >>= 8;
    }
}

#endif

void cb_ctr_encrypt(cb_ctr_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
#if CB_BASE_NAME(has_block_runs) || CB_BASE_NAME(has_ctr_run)
    const uint8_t left = ctx->left;

    if (length >= (size_t)left + BLOCK) {
        const size_t rest = (length - left) % BLOCK;
        if (left)
            cb_keystream_apply(out, in, ctx->block + (uint8_t)(BLOCK - left), left);
        ctx->left = 0;
        CB_BASE_NAME(ctr_run)(&ctx->cipher, out + left, in + left, (length - left) / BLOCK, ctx->counter);
        out += length - rest;
        in += length - rest;
        length = rest;
    }
#endif
    cb_keystream_xor(ctx, next_block, ctx->block, BLOCK, &ctx->left, out, in, length);
}
