/* SHAKE128 (FIPS 202): `init`, any calls of `update(ctx, in, length)`, then any of `squeeze(ctx, out,
 * length)`. */
#ifndef CB_SHAKE128_H
#define CB_SHAKE128_H

#include "keccak/sponge.h"

typedef cb_sponge cb_shake128_ctx;

void cb_shake128_init(cb_shake128_ctx *ctx);
#define cb_shake128_update cb_sponge_absorb
#define cb_shake128_squeeze cb_sponge_squeeze

#endif
