/* What C does differently on a CPU of 32 bits or more: it moves whole words, inlines and unrolls. */
#ifndef CB_WORD32_H
#define CB_WORD32_H

#include <stdint.h>
#include <string.h>

#include "bytes.h"

#if SIZE_MAX > UINT16_MAX
#define CB_WORD32 1
/* A step that is a function of its own on an AVR, where it needs all the registers. */
#define CB_STAGE CB_INLINE
#else
#define CB_WORD32 0
#define CB_STAGE CB_NOINLINE
#endif

/* Before a loop with a constant count, so that its indices become constants and its arrays registers. */
#if CB_WORD32 && !defined(__OPTIMIZE_SIZE__) && (defined(__clang__) || __GNUC__ >= 8)
#define CB_UNROLLED _Pragma("GCC unroll 80")
#else
#define CB_UNROLLED
#endif

#if CB_WORD32 && defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__

#if defined(__ARM_FEATURE_UNALIGNED) || defined(__x86_64__) || defined(__i386__)
#define CB_WORD_ALIGNMENT 1
#else
#define CB_WORD_ALIGNMENT 4
#endif

/* For an array of bytes that is also read and written as words. */
#define CB_WORD_ALIGNED __attribute__((aligned(4)))

typedef uint32_t __attribute__((may_alias, aligned(CB_WORD_ALIGNMENT))) cb_aliased_word;

/* Little-endian words, at addresses that cb_are_aligned accepts. */
CB_INLINE uint32_t cb_load32_aligned(const uint8_t *in)
{
    return *(const cb_aliased_word *)(const void *)in;
}

CB_INLINE void cb_store32_aligned(uint8_t *out, uint32_t word)
{
    *(cb_aliased_word *)(void *)out = word;
}

#define cb_store32_be_aligned(out, word) cb_store32_aligned(out, __builtin_bswap32(word))

#else

#define CB_WORD_ALIGNMENT 1
#define CB_WORD_ALIGNED
#define cb_load32_aligned cb_load32_le
#define cb_store32_aligned cb_store32_le
#define cb_store32_be_aligned cb_store32_be

#endif

/* Whether this CPU can move a word at both addresses. */
CB_INLINE int cb_are_aligned(const void *a, const void *b)
{
    return !(((uintptr_t)a | (uintptr_t)b) & (CB_WORD_ALIGNMENT - 1));
}

/* XORs a word into a message, at aligned addresses. `out` may be `in`. */
CB_INLINE void cb_xor32_aligned(uint8_t *out, const uint8_t *in, uint32_t word)
{
    cb_store32_aligned(out, cb_load32_aligned(in) ^ word);
}

/* `count` little-endian words, from any address. */
CB_INLINE void cb_load32_many(uint32_t *words, const uint8_t *in, uint8_t count)
{
    if (CB_WORD32 && cb_are_aligned(in, in)) {
#if CB_WORD_ALIGNMENT > 1
        /* Or GCC 12 finds the same first load in both branches, and moves the aligned one above the test. */
        __asm__("" : "+r"(in));
#endif
        CB_UNROLLED
        for (uint8_t i = 0; i < count; i++)
            words[i] = cb_load32_aligned(in + 4 * i);
    } else {
        for (uint8_t i = 0; i < count; i++, in += 4)
            words[i] = cb_load32_le(in);
    }
}

/* As memcpy, for a constant multiple of 4 bytes. */
CB_INLINE void cb_copy_words(uint8_t *to, const uint8_t *from, uint8_t bytes)
{
    if (CB_WORD32 && cb_are_aligned(to, from)) {
        CB_UNROLLED
        for (uint8_t i = 0; i < bytes; i += 4)
            cb_store32_aligned(to + i, cb_load32_aligned(from + i));
    } else {
        memcpy(to, from, bytes);
    }
}

#endif
