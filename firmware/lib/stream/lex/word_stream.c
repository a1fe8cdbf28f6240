/* LEX's IV and messages, over the rounds of word32.c or of arm_fast.S. */
#include "lex_word32.h"

#include "common/keystream.h"

/* The designer's vectors read the IV with each group of four bytes reversed, but not the key. */
void cb_lex_iv_setup(cb_lex_ctx *ctx, const uint8_t iv[16])
{
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        ctx->state[i] = cb_load32_be(iv + 4 * i);
    ctx->round = 0;
    ctx->left = 0;
    cb_lex_aes(ctx, ctx->state, ctx->state);
}

void cb_lex_encrypt(cb_lex_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor_blocks(ctx, cb_lex_xor_blocks, ctx->block, sizeof ctx->block, &ctx->left, out, in,
                            length);
}
