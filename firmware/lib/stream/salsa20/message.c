/* Salsa20's setups and, on a 32-bit CPU, the stream around its blocks. */
#include "blocks.h"

#include <string.h>

#include "common/keystream.h"

void cb_salsa20_key_setup(cb_salsa20_ctx *ctx, const uint8_t key[KEY_BYTES], size_t iv_length)
{
    (void)iv_length;
    cb_copy_words(ctx->key, key, KEY_BYTES);
}

void cb_salsa20_iv_setup(cb_salsa20_ctx *ctx, const uint8_t iv[8])
{
    cb_copy_words(ctx->iv, iv, 8);
    ctx->counter[0] = ctx->counter[1] = UINT32_MAX; /* the block before block 0 */
    ctx->left = 0;
}

#if CB_WORD32

/* Section 9 of the specification. The constants spell "expand 32-byte k" or "expand 16-byte k". */
CB_INLINE void expand(uint32_t input[16], const cb_salsa20_ctx *ctx)
{
    input[0] = 0x61707865;
    cb_load32_many(input + 1, ctx->key, 4);
    input[5] = KEY_BYTES == 32 ? 0x3320646e : 0x3120646e;
    cb_load32_many(input + 6, ctx->iv, 2);
    input[COUNTER] = ctx->counter[0];
    input[COUNTER + 1] = ctx->counter[1];
    input[10] = KEY_BYTES == 32 ? 0x79622d32 : 0x79622d36;
    cb_load32_many(input + 11, ctx->key + KEY_BYTES - 16, 4);
    input[15] = 0x6b206574;
}

void cb_salsa20_encrypt(cb_salsa20_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    uint32_t input[16];

    expand(input, ctx);
#ifdef CB_SALSA20_KEYSTREAM_BUFFERED
    uint8_t *block = ctx->block;
#else
    uint8_t block[64] CB_WORD_ALIGNED;
    if (ctx->left && length) {
        if (!input[COUNTER]--)
            input[COUNTER + 1]--;
        memset(block, 0, sizeof block);
        cb_salsa20_xor_blocks(input, block, block, sizeof block);
    }
#endif
    cb_keystream_xor_blocks(input, cb_salsa20_xor_blocks, block, 64, &ctx->left, out, in, length);
    ctx->counter[0] = input[COUNTER];
    ctx->counter[1] = input[COUNTER + 1];
}

#endif
