#include "shake256.h"

void cb_shake256_init(cb_shake256_ctx *ctx)
{
    cb_sponge_init(ctx, CB_SHAKE256_RATE, CB_SHAKE_SUFFIX);
}
