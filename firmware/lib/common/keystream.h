/* One stream from a generator of blocks, however the caller splits the message. */
#ifndef CB_KEYSTREAM_H
#define CB_KEYSTREAM_H

#include <stddef.h>
#include <stdint.h>

#include "word32.h"

/* Advances the cipher and writes its next block of keystream. */
typedef void cb_next_block(void *ctx, uint8_t *block);

/* `count` is at least 1. A function of its own gets an AVR's three pointer registers to itself. */
CB_NOINLINE void cb_keystream_apply(uint8_t *out, const uint8_t *in, const uint8_t *stream, uint8_t count)
{
#if CB_WORD32
    if (cb_are_aligned(out, in) && cb_are_aligned(stream, stream)) {
        for (; count >= 4; count -= 4, out += 4, in += 4, stream += 4)
            cb_xor32_aligned(out, in, cb_load32_aligned(stream));
        if (!count)
            return;
    }
#endif
    do
        *out++ = *in++ ^ *stream++;
    while (--count);
}

/* XORs `length` bytes with the keystream. `out` may be `in`.
 *
 * `*left` counts the unused bytes at the end of `block`, and an IV setup sets it to 0. A cipher that can
 * make its current block again may keep `block` on the stack, and fill it first unless `*left` is 0.
 */
CB_INLINE void cb_keystream_xor(void *ctx, cb_next_block *next_block, uint8_t *block, uint8_t block_bytes,
                                uint8_t *left, uint8_t *out, const uint8_t *in, size_t length)
{
    uint8_t unused = *left;

    while (length) {
        if (!unused) {
            next_block(ctx, block);
#if CB_WORD32
            if (block_bytes % 4 == 0 && length >= block_bytes && cb_are_aligned(out, in) &&
                cb_are_aligned(block, block)) {
                CB_UNROLLED
                for (unsigned i = 0; i < block_bytes; i += 4)
                    cb_xor32_aligned(out + i, in + i, cb_load32_aligned(block + i));
                out += block_bytes;
                in += block_bytes;
                length -= block_bytes;
                continue;
            }
#endif
            unused = block_bytes;
        }
        uint8_t count = length < unused ? (uint8_t)length : unused;
        cb_keystream_apply(out, in, block + (uint8_t)(block_bytes - unused), count);
        out += count;
        in += count;
        length -= count;
        unused -= count;
    }
    *left = unused;
}

#if CB_WORD32

/* Encrypts `length` bytes, which are one or more whole blocks, at addresses that cb_are_aligned accepts. */
typedef void cb_xor_blocks(void *ctx, uint8_t *out, const uint8_t *in, size_t length);

/* As cb_keystream_xor, for a cipher that keeps its state in registers from block to block. Only the ends
 * of a message, or one that is not aligned, pass through `block`, which must be CB_WORD_ALIGNED.
 */
CB_INLINE void cb_keystream_xor_blocks(void *ctx, cb_xor_blocks *xor_blocks, uint8_t *block,
                                       uint8_t block_bytes, uint8_t *left, uint8_t *out, const uint8_t *in,
                                       size_t length)
{
    while (length) {
        size_t count = length - length % block_bytes;

        if (!*left && count && cb_are_aligned(out, in)) {
            xor_blocks(ctx, out, in, count);
        } else {
            if (!*left) {
                CB_UNROLLED
                for (unsigned i = 0; i < block_bytes; i += 4)
                    cb_store32_aligned(block + i, 0);
                xor_blocks(ctx, block, block, block_bytes);
                *left = block_bytes;
            }
            count = length < *left ? length : *left;
            cb_keystream_apply(out, in, block + (block_bytes - *left), (uint8_t)count);
            *left -= (uint8_t)count;
        }
        out += count;
        in += count;
        length -= count;
    }
}

#endif

#endif
