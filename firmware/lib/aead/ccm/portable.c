/* Section numbers are those of NIST SP 800-38C. */
#include "ccm.h"

#include <stdbool.h>
#include <string.h>

#include "common/absorb.h"
#include "common/word_blocks.h"

#if CB_BASE_BLOCK_BYTES != 16
#error "CCM is defined for blocks of 128 bits"
#endif

static void process(void *context)
{
    cb_ccm_ctx *ctx = context;
    CB_BASE_NAME(encrypt)(&ctx->stream.cipher, ctx->mac, ctx->mac);
}

/* The size of the counter, which is q in the standard. A counter block starts with q - 1. */
static uint8_t counter_bytes(const cb_ccm_ctx *ctx)
{
    return ctx->stream.counter[0] + 1;
}

int cb_ccm_init_sized(cb_ccm_ctx *ctx, const uint8_t *key, const uint8_t *nonce, size_t nonce_length,
                      size_t tag_length)
{
    memset(ctx, 0, offsetof(cb_ccm_ctx, stream));
    if (nonce_length < 7 || nonce_length > 13 || tag_length < 4 || tag_length > 16 || tag_length % 2) {
        ctx->refused = UINT8_MAX;
        return -1;
    }
    ctx->tag_length = (uint8_t)tag_length;
    cb_ctr_key_setup(&ctx->stream, key, 16);
    /* A.3. The first block of the MAC differs from it only in its flags and its last bytes. */
    ctx->mac[0] = (uint8_t)(14 - nonce_length);
    memcpy(ctx->mac + 1, nonce, nonce_length);
    ctx->mac[15] = 1;
    cb_ctr_iv_setup(&ctx->stream, ctx->mac);
    return 0;
}

void cb_ccm_init(cb_ccm_ctx *ctx, const uint8_t *key, const uint8_t nonce[13])
{
    cb_ccm_init_sized(ctx, key, nonce, 13, 16);
}

/* A.2.1 and A.2.2. */
int cb_ccm_lengths(cb_ccm_ctx *ctx, uint32_t aad_length, uint32_t length)
{
    if (ctx->refused)
        return -1;
    for (uint8_t *byte = ctx->mac + 16, count = counter_bytes(ctx); count; count--, length >>= 8)
        *--byte = (uint8_t)length;
    if (length) {
        ctx->refused = UINT8_MAX;
        return -1;
    }
    ctx->mac[0] |= (uint8_t)((aad_length ? 0x40 : 0) | (ctx->tag_length - 2) << 2);
    process(ctx);

    if (aad_length) {
        const bool is_short = aad_length < 0xff00;
        uint8_t prefix[6];
        cb_store16_be(prefix, 0xfffe);
        cb_store32_be(prefix + 2, aad_length);
        cb_ccm_aad(ctx, is_short ? prefix + 4 : prefix, is_short ? 2 : 6);
    }
    return 0;
}

void cb_ccm_aad(cb_ccm_ctx *ctx, const uint8_t *in, size_t length)
{
    for (; CB_WORD32 && !ctx->used && length >= 16; in += 16, length -= 16) {
        cb_xor_block(ctx->mac, ctx->mac, in, 16);
        process(ctx);
    }
    cb_absorb(ctx, process, ctx->mac, &ctx->used, in, length);
}

static void absorb_plaintext(cb_ccm_ctx *ctx, const uint8_t *in, size_t length)
{
    if (!ctx->in_message)
        cb_absorb_padding(ctx, process, &ctx->used);
    ctx->in_message = true;
    cb_ccm_aad(ctx, in, length);
}

/* Past its limit, the counter would carry into the nonce, and so repeat another message's keystream. */
static void apply_keystream(cb_ccm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    if (ctx->refused)
        memset(out, 0, length);
    else
        cb_ctr_encrypt(&ctx->stream, out, in, length);
}

void cb_ccm_encrypt(cb_ccm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    absorb_plaintext(ctx, in, length);
    apply_keystream(ctx, out, in, length);
}

void cb_ccm_decrypt(cb_ccm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    apply_keystream(ctx, out, in, length);
    absorb_plaintext(ctx, out, length);
}

/* 6.1, step 8. */
void cb_ccm_tag(cb_ccm_ctx *ctx, uint8_t *out)
{
    uint8_t counter[16] = {0};

    cb_absorb_padding(ctx, process, &ctx->used);
    if (!ctx->refused) {
        memcpy(counter, ctx->stream.counter, 16 - counter_bytes(ctx));
        cb_ctr_iv_setup(&ctx->stream, counter);
    }
    apply_keystream(ctx, out, ctx->mac, ctx->tag_length);
}

int cb_ccm_verify(cb_ccm_ctx *ctx, const uint8_t *tag)
{
    cb_ccm_tag(ctx, ctx->mac);
    return cb_differ(ctx->mac, tag, ctx->tag_length) | (int8_t)ctx->refused;
}
