/* LEX, version 2, on the 32-bit rounds of AES. */
#include "lex_word32.h"

#include "block/aes/word_rounds.h"

#define EVEN_ROWS UINT32_C(0x00ff00ff)

void cb_lex_key_setup(cb_lex_ctx *ctx, const uint8_t key[16], size_t iv_length)
{
    (void)iv_length;
    aes_expand_words(ctx->round_keys, key, 4);
}

void cb_lex_aes(const cb_lex_ctx *ctx, uint32_t out[4], const uint32_t in[4])
{
    uint32_t s[4] = {in[0], in[1], in[2], in[3]};

    aes_cipher(s, ctx->round_keys, 10, AES_FORWARD);
    out[0] = s[0], out[1] = s[1], out[2] = s[2], out[3] = s[3];
}

/* Columns 2 and 0 leak: rows 2 and 0 after an odd round, and rows 3 and 1 after an even one. */
void cb_lex_xor_blocks(void *context, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_lex_ctx *ctx = context;
    uint32_t s[4] = {ctx->state[0], ctx->state[1], ctx->state[2], ctx->state[3]}, t[4];

    for (; length; length -= 8, in += 8, out += 8) {
        const uint32_t *key = ctx->round_keys + 4 * (ctx->round + 1);
        ctx->round = ctx->round == 8 ? 0 : ctx->round + 2;
        aes_round(t, s, key, AES_FORWARD);
        cb_xor32_aligned(out, in, cb_ror32(t[2] & EVEN_ROWS, 16) ^ cb_ror32(t[0] & EVEN_ROWS, 8));
        aes_round(s, t, key + 4, AES_FORWARD);
        cb_xor32_aligned(out + 4, in + 4, cb_ror32(s[2] & ~EVEN_ROWS, 24) ^ cb_ror32(s[0] & ~EVEN_ROWS, 16));
    }
    ctx->state[0] = s[0], ctx->state[1] = s[1], ctx->state[2] = s[2], ctx->state[3] = s[3];
}
