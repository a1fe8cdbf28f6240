/* Blocks of up to 16 bytes, by words where the CPU and the addresses allow it. Sizes are constants. */
#ifndef CB_WORD_BLOCKS_H
#define CB_WORD_BLOCKS_H

#include <string.h>

#include "rotate.h"
#include "word32.h"

CB_INLINE uint32_t cb_reverse_bytes32(uint32_t x)
{
#ifdef __GNUC__
    return __builtin_bswap32(x);
#else
    return (cb_ror32(x, 8) & 0xff00ff00) | (cb_rol32(x, 8) & 0x00ff00ff);
#endif
}

/* `count` little-endian words. Both paths are unrolled, so that `words` can stay in registers. */
CB_INLINE void cb_load_block(uint32_t *words, const uint8_t *in, uint8_t count)
{
    if (cb_are_aligned(in, in)) {
        CB_UNROLLED
        for (uint8_t i = 0; i < count; i++)
            words[i] = cb_load32_aligned(in + 4 * i);
    } else {
        CB_UNROLLED
        for (uint8_t i = 0; i < count; i++)
            words[i] = cb_load32_le(in + 4 * i);
    }
}

CB_INLINE void cb_store_block(uint8_t *out, const uint32_t *words, uint8_t count)
{
    if (cb_are_aligned(out, out)) {
        CB_UNROLLED
        for (uint8_t i = 0; i < count; i++)
            cb_store32_aligned(out + 4 * i, words[i]);
    } else {
        CB_UNROLLED
        for (uint8_t i = 0; i < count; i++)
            cb_store32_le(out + 4 * i, words[i]);
    }
}

/* Whether `bytes` bytes at each of three addresses can be taken as words. */
CB_INLINE int cb_are_words(const void *a, const void *b, const void *c, uint8_t bytes)
{
    return CB_WORD32 && bytes % 4 == 0 && cb_are_aligned(a, (const void *)((uintptr_t)b | (uintptr_t)c));
}

/* `out` may be `a` or `b`. */
CB_INLINE void cb_xor_block(uint8_t *out, const uint8_t *a, const uint8_t *b, uint8_t bytes)
{
    if (cb_are_words(out, a, b, bytes)) {
        uint32_t sum[4];
        CB_UNROLLED
        for (uint8_t i = 0; i < bytes / 4; i++)
            sum[i] = cb_load32_aligned(a + 4 * i) ^ cb_load32_aligned(b + 4 * i);
        CB_UNROLLED
        for (uint8_t i = 0; i < bytes / 4; i++)
            cb_store32_aligned(out + 4 * i, sum[i]);
    } else {
        cb_xor(out, a, b, bytes);
    }
}

CB_INLINE void cb_copy_block(uint8_t *out, const uint8_t *in, uint8_t bytes)
{
    if (cb_are_words(out, in, in, bytes)) {
        CB_UNROLLED
        for (uint8_t i = 0; i < bytes; i += 4)
            cb_store32_aligned(out + i, cb_load32_aligned(in + i));
    } else {
        memcpy(out, in, bytes);
    }
}

/* Adds 1 to a big-endian counter, which is public. Only a carry out of its last 32 bits takes more time. */
CB_INLINE void cb_count_block(uint8_t *counter, uint8_t bytes)
{
    const uint32_t low = cb_load32_be(counter + bytes - 4) + 1;

    cb_store32_be(counter + bytes - 4, low);
    if (!low)
        for (uint8_t i = bytes - 4; i-- && !++counter[i];)
            continue;
}

#endif
