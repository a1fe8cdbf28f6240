/* Everything of SHA-256 but its compression function. */
#include "sha_256.h"

#include "common/rom.h"

/* FIPS 180-4, 5.3.3. */
static const uint32_t initial[8] CB_ROM = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                           0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

void cb_sha_256_init(cb_sha_256_ctx *ctx)
{
    cb_md_init(&ctx->buffer, ctx->state, initial, 8);
}

void cb_sha_256_update(cb_sha_256_ctx *ctx, const uint8_t *in, size_t length)
{
    cb_md_update(&ctx->buffer, ctx->state, cb_sha_256_compress, in, length);
}

void cb_sha_256_final(cb_sha_256_ctx *ctx, uint8_t out[32])
{
    cb_md_final(&ctx->buffer, ctx->state, cb_sha_256_compress, out, 8);
}
