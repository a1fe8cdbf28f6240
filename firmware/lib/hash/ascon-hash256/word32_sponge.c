/* Everything of Ascon-Hash256 but its permutation, on bit-interleaved words (NIST SP 800-232, 5.1). */
#include "ascon_hash256_word32.h"

enum { RATE = 8, ROUNDS = 12 };

/* The permutation of the initial value 0x0000080100cc0002, which is the same for every message. */
void cb_ascon_hash256_init(cb_ascon_hash256_ctx *ctx)
{
    ctx->state[0] = cb_ascon_interleave(0xe934d681, 0x9b1e5494);
    ctx->state[1] = cb_ascon_interleave(0x333751d2, 0x4bc3a01e);
    ctx->state[2] = cb_ascon_interleave(0x6b34b81a, 0xae65396c);
    ctx->state[3] = cb_ascon_interleave(0xd56a4db3, 0x3c7fd4a4);
    ctx->state[4] = cb_ascon_interleave(0x06c5976d, 0x1a5c4649);
    ctx->used = 0;
}

void cb_ascon_hash256_update(cb_ascon_hash256_ctx *ctx, const uint8_t *in, size_t length)
{
    cb_ascon_feed(ctx->state, &ctx->used, RATE, ROUNDS, CB_ASCON_ABSORB, NULL, in, length);
}

void cb_ascon_hash256_final(cb_ascon_hash256_ctx *ctx, uint8_t out[32])
{
    cb_ascon_pad(ctx->state, ctx->used);
    for (unsigned done = 0; done < 32; done += RATE) {
        cb_ascon_permute_interleaved(ctx->state, ROUNDS);
        cb_ascon_store(out + done, ctx->state[0]);
    }
}
