/* PRESENT's state as two words (Bogdanov et al., CHES 2007, section 3).
 *
 * The permutation sends bit k of S-box n to bit 16k + n. So the four low bytes of the state make up its even
 * bytes, and the four high ones its odd bytes. Encryption holds it interleaved: the even bytes 0, 4, 2 and 6
 * in one word, and the odd ones in the other. A byte's two S-boxes then add to one word only.
 *
 * Decryption holds the state as it is before the S-boxes are undone, and its round keys have been through
 * the inverse permutation.
 */
#ifndef CB_PRESENT_WORDS_H
#define CB_PRESENT_WORDS_H

#include "common/word32.h"
#include "word_tables.h"

/* Between the low and high words and the even and odd bytes, both ways. */
CB_INLINE void interleave(uint32_t s[2])
{
    const uint32_t difference = (s[0] >> 8 ^ s[1]) & 0x00ff00ff;
    s[0] ^= difference << 8;
    s[1] ^= difference;
}

CB_INLINE uint32_t swap_bits(uint32_t x, uint8_t distance, uint32_t mask)
{
    const uint32_t difference = (x >> distance ^ x) & mask;
    return x ^ difference ^ difference << distance;
}

/* The permutation is this on each word, and then `interleave`. */
CB_INLINE uint32_t shuffle(uint32_t x)
{
    return swap_bits(swap_bits(swap_bits(x, 3, 0x0a0a0a0a), 12, 0x0000f0f0), 6, 0x00cc00cc);
}

CB_INLINE uint32_t unshuffle(uint32_t x)
{
    return swap_bits(swap_bits(swap_bits(x, 6, 0x00cc00cc), 12, 0x0000f0f0), 3, 0x0a0a0a0a);
}

#endif
