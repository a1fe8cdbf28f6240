/* The part of Rabbit that each implementation in C or for a 32-bit CPU supplies. */
#ifndef CB_RABBIT_BLOCKS_H
#define CB_RABBIT_BLOCKS_H

#include "common/word32.h"
#include "rabbit.h"

#if CB_WORD32

/* A cb_xor_blocks of common/keystream.h. If `out` is NULL, it only advances the state. */
void cb_rabbit_xor_blocks(void *context, uint8_t *out, const uint8_t *in, size_t length);

/* RFC 4503, 2.7: word `i` of the keystream. */
CB_INLINE uint32_t cb_rabbit_extract(const uint32_t x[8], unsigned i)
{
    return x[2 * i] ^ x[(2 * i + 5) % 8] >> 16 ^ x[(2 * i + 3) % 8] << 16;
}

#else
void cb_rabbit_iterate(cb_rabbit_ctx *ctx);
#endif

#endif
