#include "shake128.h"

void cb_shake128_init(cb_shake128_ctx *ctx)
{
    cb_sponge_init(ctx, CB_SHAKE128_RATE, CB_SHAKE_SUFFIX);
}
