/* Section numbers are those of NIST SP 800-38D. */
#include "gcm.h"

#include <string.h>

#include "common/absorb.h"
#include "common/word_blocks.h"

#if CB_BASE_BLOCK_BYTES != 16
#error "GCM is defined for blocks of 128 bits"
#endif

enum { NONCE = 12 };

static void process(void *context)
{
    cb_gcm_ctx *ctx = context;
#if CB_BASE_NAME(has_ghash_table)
    cb_ghash_table_multiply(ctx->hash, &ctx->table);
#else
    cb_ghash_multiply(ctx->hash, ctx->hash_key);
#endif
}

static void absorb(cb_gcm_ctx *ctx, const uint8_t *in, size_t length)
{
    for (; CB_WORD32 && !ctx->used && length >= 16; in += 16, length -= 16) {
        cb_xor_block(ctx->hash, ctx->hash, in, 16);
        process(ctx);
    }
    cb_absorb(ctx, process, ctx->hash, &ctx->used, in, length);
}

static void absorb_ciphertext(cb_gcm_ctx *ctx, const uint8_t *in, size_t length)
{
    if (!ctx->length)
        cb_absorb_padding(ctx, process, &ctx->used);
    ctx->length += length;
    absorb(ctx, in, length);
}

static void absorb_length(cb_gcm_ctx *ctx, const uint64_t *length)
{
    const uint64_t bits = *length << 3;
    uint8_t bytes[8] CB_WORD_ALIGNED;

    cb_store32_be(bytes, (uint32_t)(bits >> 32));
    cb_store32_be(bytes + 4, (uint32_t)bits);
    absorb(ctx, bytes, sizeof bytes);
}

/* Keeps the nonce. Within the limit on a message's length, CTR's counter never carries into it. */
static void count_from(cb_gcm_ctx *ctx, const uint8_t nonce[NONCE], uint8_t count)
{
    uint8_t counter[16] CB_WORD_ALIGNED;

    cb_copy_block(counter, nonce, NONCE);
    cb_store32_be(counter + NONCE, count);
    cb_ctr_iv_setup(&ctx->stream, counter);
}

/* 7.1, steps 1 and 2. */
void cb_gcm_init(cb_gcm_ctx *ctx, const uint8_t *key, const uint8_t nonce[12])
{
    memset(ctx, 0, offsetof(cb_gcm_ctx, stream));
    cb_ctr_key_setup(&ctx->stream, key, 16);
#if CB_BASE_NAME(has_ghash_table)
    uint8_t hash_key[16] CB_WORD_ALIGNED;
    CB_BASE_NAME(encrypt)(&ctx->stream.cipher, hash_key, ctx->hash);
    cb_ghash_table_setup(&ctx->table, hash_key);
#else
    CB_BASE_NAME(encrypt)(&ctx->stream.cipher, ctx->hash_key, ctx->hash);
#endif
    count_from(ctx, nonce, 2);
}

void cb_gcm_aad(cb_gcm_ctx *ctx, const uint8_t *in, size_t length)
{
    ctx->aad_length += length;
    absorb(ctx, in, length);
}

void cb_gcm_encrypt(cb_gcm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_ctr_encrypt(&ctx->stream, out, in, length);
    absorb_ciphertext(ctx, out, length);
}

void cb_gcm_decrypt(cb_gcm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    absorb_ciphertext(ctx, in, length);
    cb_ctr_decrypt(&ctx->stream, out, in, length);
}

/* 7.1, steps 5 and 6. */
void cb_gcm_tag(cb_gcm_ctx *ctx, uint8_t out[16])
{
    cb_absorb_padding(ctx, process, &ctx->used);
    absorb_length(ctx, &ctx->aad_length);
    absorb_length(ctx, &ctx->length);
    count_from(ctx, ctx->stream.counter, 1);
    cb_ctr_encrypt(&ctx->stream, out, ctx->hash, 16);
}

int cb_gcm_verify(cb_gcm_ctx *ctx, const uint8_t tag[16])
{
    cb_gcm_tag(ctx, ctx->hash);
    return cb_differ(ctx->hash, tag, 16);
}
