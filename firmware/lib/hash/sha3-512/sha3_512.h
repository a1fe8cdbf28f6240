/* SHA3-512 (FIPS 202): `init`, any calls of `update`, then `final`. */
#ifndef CB_SHA3_512_H
#define CB_SHA3_512_H

#include "keccak/sponge.h"

typedef cb_sponge cb_sha3_512_ctx;

void cb_sha3_512_init(cb_sha3_512_ctx *ctx);
#define cb_sha3_512_update cb_sponge_absorb
void cb_sha3_512_final(cb_sha3_512_ctx *ctx, uint8_t out[64]);

#endif
