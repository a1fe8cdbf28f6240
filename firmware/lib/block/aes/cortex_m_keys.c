/* The round keys for cortex_m_fast.S. */
#include "aes_word32.h"

#include "word_rounds.h"

/* Between its rounds, the Cortex-M0+ holds column c turned by c bytes: m0_rounds.inc says why. */
CB_INLINE void turn_columns(cb_aes_ctx *ctx, uint8_t way)
{
#ifdef __thumb2__
    (void)ctx, (void)way;
#else
    for (uint32_t *key = ctx->round_keys + 4; key != ctx->round_keys + 4 * CB_AES_ROUNDS; key += 4) {
        key[1] = cb_rol32(key[1], 8 * way);
        key[2] = cb_rol32(key[2], 16);
        key[3] = cb_ror32(key[3], 8 * way);
    }
#endif
}

CB_NOINLINE void expand(cb_aes_ctx *ctx, const uint8_t *key)
{
    aes_expand_words(ctx->round_keys, key, CB_AES_KEY_BITS / 32);
}

void cb_aes_key_setup(cb_aes_ctx *ctx, const uint8_t key[CB_AES_KEY_BITS / 8])
{
    expand(ctx, key);
    turn_columns(ctx, AES_FORWARD);
}

/* FIPS 197, 5.3.5, in the order of encryption. */
void cb_aes_decrypt_key_setup(cb_aes_ctx *ctx, const uint8_t key[CB_AES_KEY_BITS / 8])
{
    expand(ctx, key);
    for (uint32_t *word = ctx->round_keys + 4; word != ctx->round_keys + 4 * CB_AES_ROUNDS; word++)
        *word = aes_unmix_column(*word);
    turn_columns(ctx, AES_BACKWARD);
}
