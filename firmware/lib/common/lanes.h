/* Shift registers, worked on in the widest pieces that the CPU handles at once: lanes of 8 bits on an AVR
 * and of 32 elsewhere. A lower bit of a lane is an earlier bit of the register.
 */
#ifndef CB_LANES_H
#define CB_LANES_H

#include <stdint.h>

#include "bytes.h"
#include "rotate.h"

#ifdef __AVR__

typedef uint8_t cb_lane;
#define CB_LANE_BYTES 1
#define cb_lane_load(in) (*(in))
#define cb_lane_store(out, lane) (*(out) = (lane))
#define cb_lane_rom cb_rom8
#define cb_lane_window cb_byte_window

#else

typedef uint32_t cb_lane;
#define CB_LANE_BYTES 4
#define cb_lane_load cb_load32_le
#define cb_lane_store cb_store32_le
#define cb_lane_rom cb_rom32

/* The lane that begins at bit `n` of `low` and goes on in `high`. */
CB_INLINE cb_lane cb_lane_window(cb_lane low, cb_lane high, uint8_t n)
{
    return n ? low >> n ^ high << (32 - n) : low; /* XOR, so that each shift can join a sum as its operand */
}

#endif

#define CB_LANE_BITS (8 * CB_LANE_BYTES)

/* The byte that begins at bit `n` of `low` and goes on in `high`. `n` is a constant from 0 to 7. */
CB_INLINE uint8_t cb_byte_window(uint8_t low, uint8_t high, uint8_t n)
{
#ifdef __AVR__
    union {
        uint8_t byte[2];
        uint16_t word;
    } pair = {{low, high}};
    uint16_t x = pair.word;

    if (n == 0)
        return low;
    if (n == 4) /* SWAP */
        return (uint8_t)(low >> 4) | (uint8_t)(high << 4);
    CB_KEEP_APART(x);
    CB_STEPS(x, n < 4 ? n : 0, x >> 1);
    CB_STEPS(x, n < 4 ? 0 : 8 - n, x << 1);
    return (uint8_t)(n < 4 ? x : x >> 8);
#else
    return (uint8_t)((low | (unsigned)high << 8) >> n);
#endif
}

/* All ones if bit `n` of `lane` is set, else 0. */
CB_INLINE cb_lane cb_lane_mask(cb_lane lane, uint8_t n)
{
    cb_lane bit = lane >> n & 1;
    CB_KEEP_APART(bit);
    bit = (cb_lane)-bit;
    CB_KEEP_APART(bit);
    return bit;
}

#endif
