#include "sha3_256.h"

void cb_sha3_256_init(cb_sha3_256_ctx *ctx)
{
    cb_sponge_init(ctx, CB_SHA3_256_RATE, CB_SHA3_SUFFIX);
}

void cb_sha3_256_final(cb_sha3_256_ctx *ctx, uint8_t out[32])
{
    cb_sponge_squeeze(ctx, out, 32);
}
