/* Bit interleaving (Keccak implementation overview, 2.1). A lane becomes a word of its even bits and a word
 * of its odd bits, so that to rotate it is to rotate each word.
 */
#ifndef CB_KECCAK_INTERLEAVE_H
#define CB_KECCAK_INTERLEAVE_H

#include "common/bytes.h"

CB_INLINE void cb_keccak_swap_bits(uint32_t pair[2], unsigned distance, uint32_t mask)
{
    const uint32_t difference = (pair[0] >> distance ^ pair[1]) & mask;
    pair[0] ^= difference << distance;
    pair[1] ^= difference;
}

CB_INLINE void cb_keccak_interleave(uint32_t out[2], const uint8_t in[8])
{
    uint32_t pair[2] = {cb_load32_le(in), cb_load32_le(in + 4)};

    cb_keccak_swap_bits(pair, 16, 0x0000ffff);
    cb_keccak_swap_bits(pair, 8, 0x00ff00ff);
    cb_keccak_swap_bits(pair, 4, 0x0f0f0f0f);
    cb_keccak_swap_bits(pair, 2, 0x33333333);
    cb_keccak_swap_bits(pair, 1, 0x55555555);
    out[0] = pair[0];
    out[1] = pair[1];
}

CB_INLINE void cb_keccak_deinterleave(uint8_t out[8], const uint32_t in[2])
{
    uint32_t pair[2] = {in[0], in[1]};

    cb_keccak_swap_bits(pair, 1, 0x55555555);
    cb_keccak_swap_bits(pair, 2, 0x33333333);
    cb_keccak_swap_bits(pair, 4, 0x0f0f0f0f);
    cb_keccak_swap_bits(pair, 8, 0x00ff00ff);
    cb_keccak_swap_bits(pair, 16, 0x0000ffff);
    cb_store32_le(out, pair[0]);
    cb_store32_le(out + 4, pair[1]);
}

#endif
