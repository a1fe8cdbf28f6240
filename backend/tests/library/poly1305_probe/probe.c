#include "probe.h"

void cb_probe_init(cb_probe_ctx *ctx)
{
    memset(ctx, 0, sizeof *ctx);
}

void cb_probe_update(cb_probe_ctx *ctx, const uint8_t *in, size_t length)
{
    while (length-- && ctx->length < sizeof ctx->message)
        ctx->message[ctx->length++] = *in++;
}

void cb_probe_final(cb_probe_ctx *ctx, uint8_t out[16])
{
    cb_poly1305 state;

    cb_poly1305_init(&state, ctx->message);
    memcpy(state.sum, ctx->message + 32, sizeof state.sum);
    for (size_t at = 64; at < ctx->length; at += 16)
        cb_poly1305_block(&state, ctx->message + at);
    cb_poly1305_final(&state, out);
}
