/* The part of Salsa20 that each implementation for a 32-bit CPU supplies. */
#ifndef CB_SALSA20_BLOCKS_H
#define CB_SALSA20_BLOCKS_H

#include "salsa20.h"

enum { KEY_BYTES = CB_SALSA20_KEY_BITS / 8, COUNTER = 8 };

/* A cb_xor_blocks of common/keystream.h, on the 16 words of a block's input. It advances their counter
 * before each block.
 */
void cb_salsa20_xor_blocks(void *input, uint8_t *out, const uint8_t *in, size_t length);

#endif
