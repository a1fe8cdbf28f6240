/* The buffering of MACs that take 16-byte blocks and pad with zeros: GHASH, Poly1305 in an AEAD, and CCM's.
 */
#ifndef CB_ABSORB_H
#define CB_ABSORB_H

#include "keystream.h"

/* Takes in a block to which 16 bytes have been added. */
typedef void cb_process_block(void *ctx);

/* XORs the input into `block`, of which `*used` bytes have had their input. */
CB_INLINE void cb_absorb(void *ctx, cb_process_block *process, uint8_t block[16], uint8_t *used,
                         const uint8_t *in, size_t length)
{
    while (length) {
        const uint8_t room = 16 - *used, count = length < room ? (uint8_t)length : room;
        cb_keystream_apply(block + *used, block + *used, in, count);
        in += count;
        length -= count;
        *used = (*used + count) % 16;
        if (!*used)
            process(ctx);
    }
}

/* Fills a block that has been begun with zeros. */
CB_INLINE void cb_absorb_padding(void *ctx, cb_process_block *process, uint8_t *used)
{
    if (*used)
        process(ctx);
    *used = 0;
}

#endif
