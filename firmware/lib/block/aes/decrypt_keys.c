/* The round keys of the equivalent inverse cipher (FIPS 197, 5.3.5), in the order of encryption. */
#include "aes_word32.h"

#include "word_rounds.h"

void cb_aes_decrypt_key_setup(cb_aes_ctx *ctx, const uint8_t key[CB_AES_KEY_BITS / 8])
{
    cb_aes_key_setup(ctx, key);
    for (uint32_t *word = ctx->round_keys + 4; word != ctx->round_keys + 4 * CB_AES_ROUNDS; word++)
        *word = aes_unmix_column(*word);
}
