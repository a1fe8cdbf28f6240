/* Numbers to and from the limbs of limbs.inc. */
#ifndef CB_ARM_LIMBS_H
#define CB_ARM_LIMBS_H

#include "curves/fast/fe.h"

/* Times 2^shift, for a shift of up to 5. A subtraction of 0 then gives the limbs their set bits. */
CB_INLINE void to_limbs(cb_fe *a, unsigned shift, cb_formula *subtract)
{
    cb_fe slots[RIGHT + 1];

    slots[LEFT].word[0] = a->word[0] << shift & 0x1fffffff;
    slots[RIGHT].word[0] = 0;
#pragma GCC unroll 8
    for (unsigned i = 1; i < 9; i++) {
        const unsigned place = 29 * i - shift, at = place / 32;
        const uint64_t pair = (uint64_t)(at < 7 ? a->word[at + 1] : 0) << 32 | a->word[at];
        slots[LEFT].word[i] = (uint32_t)(pair >> place % 32) & 0x1fffffff;
        slots[RIGHT].word[i] = 0;
    }
    subtract(slots, 0);
    *a = slots[LEFT];
}

/* Leaves the low 256 bits in the first 8 words, and returns the rest. */
CB_INLINE uint32_t from_limbs(cb_fe *a)
{
    uint64_t sum = a->word[0];

#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++, sum >>= 32) {
        sum += (uint64_t)a->word[i + 1] << (29 - 3 * i);
        a->word[i] = (uint32_t)sum;
    }
    return (uint32_t)sum;
}

#endif
