/* The parts of HC-128 that each implementation supplies. Section numbers are those of Wu's "The Stream
 * Cipher HC-128".
 */
#ifndef CB_HC_128_STEPS_H
#define CB_HC_128_STEPS_H

#include "common/rotate.h"
#include "hc_128.h"

/* 2.2: extends the words at `w` by the recurrence for W, where w[16] is word `first`. It may round `count`
 * up to a multiple of 8 or 9.
 */
void cb_hc_128_expand(uint32_t *w, unsigned first, unsigned count);

/* The steps of a table that reach round neither of its ends. */
enum { INNER_FIRST = 12, INNER_END = 508 };

/* On a 32-bit CPU: `count` such steps from `first` on, a multiple of 4. Their keystream encrypts an aligned
 * message or, if `out` is NULL, replaces their words.
 */
void cb_hc_128_inner_steps(uint32_t tables[1024], unsigned first, unsigned count, uint8_t *out,
                           const uint8_t *in);

/* 2.3: g1, or g2 for Q, whose rotations mirror P's. */
CB_INLINE uint32_t g(int in_p, uint32_t x, uint32_t y, uint32_t z)
{
    if (in_p)
        return (cb_ror32(x, 10) ^ cb_ror32(z, 23)) + cb_ror32(y, 8);
    return (cb_rol32(x, 10) ^ cb_rol32(z, 23)) + cb_rol32(y, 8);
}

CB_INLINE uint32_t h(const uint32_t *other, uint32_t index)
{
    return other[(uint8_t)index] + other[256 + (uint8_t)(index >> 16)];
}

#endif
