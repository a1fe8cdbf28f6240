/* SHAKE256 (FIPS 202): `init`, any calls of `update(ctx, in, length)`, then any of `squeeze(ctx, out,
 * length)`. */
#ifndef CB_SHAKE256_H
#define CB_SHAKE256_H

#include "keccak/sponge.h"

typedef cb_sponge cb_shake256_ctx;

void cb_shake256_init(cb_shake256_ctx *ctx);
#define cb_shake256_update cb_sponge_absorb
#define cb_shake256_squeeze cb_sponge_squeeze

#endif
