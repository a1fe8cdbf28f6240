/* The part of Trivium that each implementation for a 32-bit CPU supplies. */
#ifndef CB_TRIVIUM_BLOCKS_H
#define CB_TRIVIUM_BLOCKS_H

#include "trivium.h"

#define WARM_UP_BLOCKS (1152 / 128)

void cb_trivium_warm_up(cb_trivium_ctx *ctx);
/* A cb_xor_blocks of common/keystream.h. */
void cb_trivium_xor_blocks(void *context, uint8_t *out, const uint8_t *in, size_t length);

#endif
