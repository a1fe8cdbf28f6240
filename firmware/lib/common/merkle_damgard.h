/* The buffering and padding that SHA-1 and SHA-256 share (FIPS 180-4, 5.1.1). */
#ifndef CB_MERKLE_DAMGARD_H
#define CB_MERKLE_DAMGARD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "rom.h"
#include "rotate.h"
#include "word32.h"

typedef struct {
    uint32_t blocks;
    uint8_t used;
    uint8_t block[64] CB_WORD_ALIGNED;
} cb_md_buffer;

typedef void cb_md_compress(uint32_t *state, const uint8_t block[64]);

/* `initial` is a table of `words` words. */
CB_INLINE void cb_md_init(cb_md_buffer *buffer, uint32_t *state, const uint32_t *initial, uint8_t words)
{
#if CB_WORD32
    CB_UNROLLED
    for (uint8_t i = 0; i < words; i++)
        state[i] = initial[i];
#else
    cb_rom_copy(state, initial, 4 * words);
#endif
    buffer->blocks = 0;
    buffer->used = 0;
}

CB_INLINE void cb_md_update(cb_md_buffer *buffer, uint32_t *state, cb_md_compress *compress,
                            const uint8_t *in, size_t length)
{
    while (length) {
        const uint8_t *block = in;
        uint8_t count = 64 - buffer->used;

        if (length < count)
            count = (uint8_t)length;
        if (count < 64) {
            memcpy(buffer->block + buffer->used, in, count);
            buffer->used = (buffer->used + count) & 63;
            if (buffer->used)
                return;
            block = buffer->block;
        }
        buffer->blocks++;
        compress(state, block);
        in += count;
        length -= count;
    }
}

/* A one bit after `used` bytes, and zeros to the end of the block. */
CB_INLINE void cb_md_pad(uint8_t block[64], uint8_t used)
{
    block[used] = 0x80;
#if CB_WORD32
    uint8_t *last = block + (used & ~3);

    cb_store32_aligned(last, cb_load32_aligned(last) & UINT32_MAX >> (24 - 8 * (used & 3)));
    while ((last += 4) != block + 64)
        cb_store32_aligned(last, 0);
#else
    memset(block + used + 1, 0, 63 - used);
#endif
}

CB_INLINE void cb_md_final(cb_md_buffer *buffer, uint32_t *state, cb_md_compress *compress, uint8_t *out,
                           uint8_t words)
{
    uint8_t *block = buffer->block;
    const uint8_t used = buffer->used;

    cb_md_pad(block, used);
    if (used >= 56) {
        compress(state, block);
        memset(block, 0, 56);
    }
    cb_store32_be(block + 56, cb_shr32(buffer->blocks, 23));
    cb_store32_be(block + 60, cb_shl32(buffer->blocks, 9) | (uint16_t)(used << 3));
    compress(state, block);
    CB_UNROLLED
    for (; words; words--, out += 4)
        cb_store32_be(out, *state++);
}

#endif
