/* The part of ChaCha20 that each implementation for a 32-bit CPU supplies. */
#ifndef CB_CHACHA20_BLOCKS_H
#define CB_CHACHA20_BLOCKS_H

#include "chacha20.h"

/* In the context's `input`. */
enum { COUNTER = 8, NONCE = 9 };

/* A cb_xor_blocks of common/keystream.h. */
void cb_chacha20_xor_blocks(void *context, uint8_t *out, const uint8_t *in, size_t length);

#endif
