#include "cbc.h"

#include "common/word_blocks.h"

enum { BLOCK = CB_BASE_BLOCK_BYTES };

void cb_cbc_key_setup(cb_cbc_ctx *ctx, const uint8_t *key, size_t iv_length)
{
    (void)iv_length;
    CB_BASE_NAME(key_setup)(&ctx->cipher, key);
}

#ifdef CB_BASE_HAS_DECRYPT_KEY_SETUP
void cb_cbc_decrypt_key_setup(cb_cbc_ctx *ctx, const uint8_t *key, size_t iv_length)
{
    (void)iv_length;
    CB_BASE_NAME(decrypt_key_setup)(&ctx->cipher, key);
}
#endif

void cb_cbc_iv_setup(cb_cbc_ctx *ctx, const uint8_t iv[BLOCK])
{
    cb_copy_block(ctx->chain, iv, BLOCK);
}

void cb_cbc_encrypt(cb_cbc_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    const uint8_t *previous = ctx->chain;

    for (; length >= BLOCK; length -= BLOCK, in += BLOCK, out += BLOCK) {
        cb_xor_block(out, in, previous, BLOCK);
        CB_BASE_NAME(encrypt)(&ctx->cipher, out, out);
        previous = out;
    }
    if (previous != ctx->chain)
        cb_copy_block(ctx->chain, previous, BLOCK);
}

void cb_cbc_decrypt(cb_cbc_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    for (; length >= BLOCK; length -= BLOCK) {
        uint8_t block[BLOCK] CB_WORD_ALIGNED;
        CB_BASE_NAME(decrypt)(&ctx->cipher, block, in);
        if (cb_are_words(out, in, ctx->chain, BLOCK)) {
            CB_UNROLLED
            for (uint8_t i = 0; i < BLOCK; i += 4, in += 4, out += 4) {
                const uint32_t ciphertext = cb_load32_aligned(in);
                cb_xor32_aligned(out, block + i, cb_load32_aligned(ctx->chain + i));
                cb_store32_aligned(ctx->chain + i, ciphertext);
            }
            continue;
        }
        for (uint8_t i = 0; i < BLOCK; i++) {
            uint8_t ciphertext = *in++;
            *out++ = block[i] ^ ctx->chain[i];
            ctx->chain[i] = ciphertext;
        }
    }
}
