/* Everything of SHA-1 but its compression function. */
#include "sha_1.h"

#include "common/rom.h"

/* FIPS 180-4, 5.3.1. */
static const uint32_t initial[5] CB_ROM = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};

void cb_sha_1_init(cb_sha_1_ctx *ctx)
{
    cb_md_init(&ctx->buffer, ctx->state, initial, 5);
}

void cb_sha_1_update(cb_sha_1_ctx *ctx, const uint8_t *in, size_t length)
{
    cb_md_update(&ctx->buffer, ctx->state, cb_sha_1_compress, in, length);
}

void cb_sha_1_final(cb_sha_1_ctx *ctx, uint8_t out[20])
{
    cb_md_final(&ctx->buffer, ctx->state, cb_sha_1_compress, out, 5);
}
