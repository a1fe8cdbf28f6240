/* SHA3-256 (FIPS 202): `init`, any calls of `update`, then `final`. */
#ifndef CB_SHA3_256_H
#define CB_SHA3_256_H

#include "keccak/sponge.h"

typedef cb_sponge cb_sha3_256_ctx;

void cb_sha3_256_init(cb_sha3_256_ctx *ctx);
#define cb_sha3_256_update cb_sponge_absorb
void cb_sha3_256_final(cb_sha3_256_ctx *ctx, uint8_t out[32]);

#endif
