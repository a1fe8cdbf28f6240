/* Numbers as arrays of words, the lowest first: 32 bits where the CPU multiplies them, and else 16. */
#ifndef CB_LIMBS_H
#define CB_LIMBS_H

#include <stdint.h>

#include "bytes.h"
#include "masks.h"
#include "multiply.h"
#include "rom.h"

#if CB_HAS_MUL64

typedef uint32_t cb_word;
typedef uint64_t cb_double_word;
typedef int64_t cb_signed_double_word;
#define CB_WORD_BITS 32
/* The words of a 32-bit constant, for a table. */
#define CB_WORDS_OF(word) word
#define cb_word_rom cb_rom32
#define cb_word_load_le cb_load32_le
#define cb_word_store_le cb_store32_le
#define cb_word_load_be cb_load32_be
#define cb_word_store_be cb_store32_be
#define cb_word_product cb_mul64_secrets
#define cb_word_low_product cb_mul32

#else

typedef uint16_t cb_word;
typedef uint32_t cb_double_word;
typedef int32_t cb_signed_double_word;
#define CB_WORD_BITS 16
#define CB_WORDS_OF(word) (cb_word)(word), (cb_word)((uint32_t)(word) >> 16)
#define cb_word_rom cb_rom16
#define cb_word_load_le cb_load16_le
#define cb_word_store_le cb_store16_le
#define cb_word_load_be cb_load16_be
#define cb_word_store_be cb_store16_be
#define cb_word_product cb_mul16
#define cb_word_low_product cb_mul16_low

#endif

#define CB_WORD_BYTES (CB_WORD_BITS / 8)

/* All ones for 1, and 0 for 0. */
CB_INLINE cb_word cb_word_mask(cb_word bit)
{
    CB_OPAQUE(bit);
    return (cb_word)(0 - bit);
}

/* out += a * b, over `count` words, which is at least 1. Returns the word that carries out. */
CB_NOINLINE cb_word cb_words_multiply_add(cb_word *out, const cb_word *a, cb_word b, uint8_t count)
{
    cb_word carry = 0;
    do {
        const cb_double_word sum = cb_word_product(*a++, b) + *out + carry;
        *out++ = (cb_word)sum;
        carry = (cb_word)(sum >> CB_WORD_BITS);
    } while (--count);
    return carry;
}

#endif
