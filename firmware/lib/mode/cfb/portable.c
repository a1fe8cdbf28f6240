#include "cfb.h"

#include <stdbool.h>

#include "common/feedback.h"
#include "common/word_blocks.h"

enum { BLOCK = CB_BASE_BLOCK_BYTES };

void cb_cfb_key_setup(cb_cfb_ctx *ctx, const uint8_t *key, size_t iv_length)
{
    (void)iv_length;
    CB_BASE_NAME(key_setup)(&ctx->cipher, key);
}

void cb_cfb_iv_setup(cb_cfb_ctx *ctx, const uint8_t iv[BLOCK])
{
    cb_copy_block(ctx->block, iv, BLOCK);
    ctx->left = 0;
}

CB_INLINE void run(cb_cfb_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length, bool encrypting)
{
    uint8_t left = ctx->left;

    while (length) {
#if CB_BASE_NAME(has_block_runs)
        if (!left && length >= BLOCK) {
            const size_t whole = length - length % BLOCK;
            (encrypting ? CB_BASE_NAME(cfb_encrypt_run)
                        : CB_BASE_NAME(cfb_decrypt_run))(&ctx->cipher, out, in, length / BLOCK, ctx->block);
            out += whole;
            in += whole;
            length -= whole;
            continue;
        }
#endif
        if (!left) {
            CB_BASE_NAME(encrypt)(&ctx->cipher, ctx->block, ctx->block);
            if (cb_are_words(out, in, ctx->block, BLOCK) && length >= BLOCK) {
                CB_UNROLLED
                for (uint8_t i = 0; i < BLOCK; i += 4, in += 4, out += 4) {
                    const uint32_t given = cb_load32_aligned(in);
                    const uint32_t result = given ^ cb_load32_aligned(ctx->block + i);
                    cb_store32_aligned(ctx->block + i, encrypting ? result : given);
                    cb_store32_aligned(out, result);
                }
                length -= BLOCK;
                continue;
            }
            left = BLOCK;
        }
        uint8_t count = length < left ? (uint8_t)length : left;
        (encrypting ? cb_feedback_encrypt : cb_feedback_decrypt)(out, in,
                                                                 ctx->block + (uint8_t)(BLOCK - left), count);
        out += count;
        in += count;
        length -= count;
        left -= count;
    }
    ctx->left = left;
}

void cb_cfb_encrypt(cb_cfb_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    run(ctx, out, in, length, true);
}

void cb_cfb_decrypt(cb_cfb_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    run(ctx, out, in, length, false);
}
