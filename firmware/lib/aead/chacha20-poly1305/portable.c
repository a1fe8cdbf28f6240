/* Section numbers are those of RFC 8439. */
#include "chacha20_poly1305.h"

#include <string.h>

#include "common/absorb.h"

typedef cb_chacha20_poly1305_ctx context;

static void process(void *state)
{
    context *ctx = state;
    cb_poly1305_block(&ctx->mac, ctx->block);
    memset(ctx->block, 0, 16);
}

static void absorb(context *ctx, const uint8_t *in, size_t length)
{
#if CB_HAS_MUL64
    const size_t room = -ctx->used & 15u, first = length < room ? length : room;
    const size_t whole = (length - first) & ~(size_t)15;

    if (whole && cb_are_aligned(in + first, in + first)) {
        cb_absorb(ctx, process, ctx->block, &ctx->used, in, first);
        cb_poly1305_blocks(&ctx->mac, in + first, whole);
        in += first + whole;
        length -= first + whole;
    }
#endif
    cb_absorb(ctx, process, ctx->block, &ctx->used, in, length);
}

static void absorb_ciphertext(context *ctx, const uint8_t *in, size_t length)
{
    if (!ctx->length)
        cb_absorb_padding(ctx, process, &ctx->used);
    ctx->length += length;
    absorb(ctx, in, length);
}

static void store_length(uint8_t out[8], const uint64_t *length)
{
    cb_store32_aligned(out, (uint32_t)*length);
    cb_store32_aligned(out + 4, (uint32_t)(*length >> 32));
}

/* 2.6: the first half of block 0 is the key of the MAC, and the message starts with block 1. */
void cb_chacha20_poly1305_init(context *ctx, const uint8_t key[32], const uint8_t nonce[12])
{
    uint8_t first_block[64] CB_WORD_ALIGNED = {0};

    memset(ctx, 0, offsetof(context, mac));
    cb_chacha20_key_setup(&ctx->stream, key, 12);
    cb_chacha20_iv_setup(&ctx->stream, nonce);
    cb_chacha20_encrypt(&ctx->stream, first_block, first_block, sizeof first_block);
    cb_poly1305_init(&ctx->mac, first_block);
}

void cb_chacha20_poly1305_aad(context *ctx, const uint8_t *in, size_t length)
{
    ctx->aad_length += length;
    absorb(ctx, in, length);
}

void cb_chacha20_poly1305_encrypt(context *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_chacha20_encrypt(&ctx->stream, out, in, length);
    absorb_ciphertext(ctx, out, length);
}

void cb_chacha20_poly1305_decrypt(context *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    absorb_ciphertext(ctx, in, length);
    cb_chacha20_decrypt(&ctx->stream, out, in, length);
}

void cb_chacha20_poly1305_tag(context *ctx, uint8_t out[16])
{
    cb_absorb_padding(ctx, process, &ctx->used);
    store_length(ctx->block, &ctx->aad_length);
    store_length(ctx->block + 8, &ctx->length);
    process(ctx);
    cb_poly1305_final(&ctx->mac, out);
}

int cb_chacha20_poly1305_verify(context *ctx, const uint8_t tag[16])
{
    uint8_t own[16];

    cb_chacha20_poly1305_tag(ctx, own);
    return cb_differ(own, tag, sizeof own);
}
