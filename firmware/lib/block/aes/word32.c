/* AES with one table of words for each direction. word_rounds.h has the parts. */
#include "aes_word32.h"

#include "word_rounds.h"

void cb_aes_key_setup(cb_aes_ctx *ctx, const uint8_t key[CB_AES_KEY_BITS / 8])
{
    aes_expand_words(ctx->round_keys, key, CB_AES_KEY_BITS / 32);
}

CB_INLINE void run(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16], uint8_t way)
{
    uint32_t state[4];

    cb_load_block(state, in, 4);
    aes_cipher(state, ctx->round_keys, CB_AES_ROUNDS, way);
    cb_store_block(out, state, 4);
}

void cb_aes_encrypt(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    run(ctx, out, in, AES_FORWARD);
}

void cb_aes_decrypt(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16])
{
    run(ctx, out, in, AES_BACKWARD);
}
