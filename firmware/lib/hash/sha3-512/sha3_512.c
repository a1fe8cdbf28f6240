#include "sha3_512.h"

void cb_sha3_512_init(cb_sha3_512_ctx *ctx)
{
    cb_sponge_init(ctx, CB_SHA3_512_RATE, CB_SHA3_SUFFIX);
}

void cb_sha3_512_final(cb_sha3_512_ctx *ctx, uint8_t out[64])
{
    cb_sponge_squeeze(ctx, out, 64);
}
