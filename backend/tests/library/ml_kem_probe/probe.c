/* A job is a list of 16-bit numbers: a width and the first of many coefficients, or 0 and two polynomials. */
#include "probe.h"

#include <string.h>

#include "common/bytes.h"
#include "common/word32.h"
#include "lattice/ml_kem_fast/kernels.h"

void cb_probe_init(cb_probe_ctx *ctx)
{
    ctx->length = ctx->checksum = 0;
}

void cb_probe_update(cb_probe_ctx *ctx, const uint8_t *in, size_t length)
{
    memcpy(ctx->job.bytes + ctx->length, in, length);
    ctx->length += length;
}

/* Notes the coefficients as they are after packing and unpacking. */
static void note(cb_probe_ctx *ctx, int16_t f[256], uint8_t width)
{
    uint8_t packed[384];

    cb_ml_kem_fast_pack(packed, f, width);
    cb_ml_kem_fast_unpack(f, packed, width);
    for (int n = 0; n < 256; n++)
        ctx->checksum = 33 * ctx->checksum + (uint16_t)f[n];
}

static void pack_every_residue(cb_probe_ctx *ctx, uint8_t width, int16_t next)
{
    int16_t f[256] CB_WORD_ALIGNED;

    for (int polynomials = 0; polynomials < 14; polynomials++) {
        for (int n = 0; n < 256; n++)
            f[n] = next++;
        note(ctx, f, width);
    }
}

static void add_four_products(cb_probe_ctx *ctx, const int16_t *first, const int16_t *transformed)
{
    int16_t f[256] CB_WORD_ALIGNED, g[256] CB_WORD_ALIGNED, sum[256] CB_WORD_ALIGNED = {0};

    memcpy(f, first, sizeof f);
    memcpy(g, transformed, sizeof g);
    cb_ml_kem_fast_ntt(f);
    for (int twice = 0; twice < 2; twice++) {
        cb_ml_kem_fast_multiply_add(sum, f, g);
        cb_ml_kem_fast_multiply_add(sum, g, f);
    }
    memcpy(g, sum, sizeof g);
    cb_ml_kem_fast_rescale(g);
    cb_ml_kem_fast_inverse_ntt(sum);
    note(ctx, f, 12);
    note(ctx, g, 12);
    note(ctx, sum, 12);
}

void cb_probe_final(cb_probe_ctx *ctx, uint8_t out[4])
{
    const int16_t *job = ctx->job.numbers;

    if (job[0])
        pack_every_residue(ctx, (uint8_t)job[0], job[1]);
    else
        add_four_products(ctx, job + 1, job + 257);
    cb_store32_le(out, ctx->checksum);
}
