/* Fields of bits within little-endian words. Constant places and widths make each one or two shifts. */
#ifndef CB_ML_KEM_FIELDS_H
#define CB_ML_KEM_FIELDS_H

#include <stdint.h>

#include "common/inline.h"

CB_INLINE uint32_t field(const uint32_t *words, unsigned first, unsigned width)
{
    uint32_t bits = words[first / 32] >> first % 32;

    if (first % 32 + width > 32)
        bits |= words[first / 32 + 1] << (32 - first % 32);
    return bits & ((UINT32_C(1) << width) - 1);
}

/* Its bits are 0 before. */
CB_INLINE void set_field(uint32_t *words, unsigned first, unsigned width, uint32_t value)
{
    words[first / 32] |= value << first % 32;
    if (first % 32 + width > 32)
        words[first / 32 + 1] |= value >> (32 - first % 32);
}

#endif
