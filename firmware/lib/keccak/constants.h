/* The constants of Keccak-f[1600] (FIPS 202, 3.2), for C and assembly. Lane (x, y) has the number x + 5y. */
#ifndef CB_KECCAK_CONSTANTS_H
#define CB_KECCAK_CONSTANTS_H

/* clang-format off */

/* Rho and pi move 24 lanes in one cycle, given here backwards as X(to, from, bits to the left). The last
 * takes what lane 1 was before the first.
 */
#define CB_KECCAK_MOVES(X) \
    X(1, 6, 44) X(6, 9, 20) X(9, 22, 61) X(22, 14, 39) X(14, 20, 18) X(20, 2, 62) \
    X(2, 12, 43) X(12, 13, 25) X(13, 19, 8) X(19, 23, 56) X(23, 15, 41) X(15, 4, 27) \
    X(4, 24, 14) X(24, 21, 2) X(21, 8, 55) X(8, 16, 45) X(16, 5, 36) X(5, 3, 28) \
    X(3, 18, 21) X(18, 17, 15) X(17, 11, 10) X(11, 7, 6) X(7, 10, 3) X(10, 1, 1)

#define CB_KECCAK_ROUND_CONSTANTS(X) \
    X(0x0000000000000001) X(0x0000000000008082) X(0x800000000000808a) X(0x8000000080008000) \
    X(0x000000000000808b) X(0x0000000080000001) X(0x8000000080008081) X(0x8000000000008009) \
    X(0x000000000000008a) X(0x0000000000000088) X(0x0000000080008009) X(0x000000008000000a) \
    X(0x000000008000808b) X(0x800000000000008b) X(0x8000000000008089) X(0x8000000000008003) \
    X(0x8000000000008002) X(0x8000000000000080) X(0x000000000000800a) X(0x800000008000000a) \
    X(0x8000000080008081) X(0x8000000000008080) X(0x0000000080000001) X(0x8000000080008008)

/* clang-format on */

/* Only bits 2^j - 1 of a round constant are ever set. These are its even bits and its odd bits. */
#define CB_KECCAK_EVEN_BITS(c) ((c)&1)
#define CB_KECCAK_ODD_BITS(c)                                                                                \
    ((((c) >> 1) & 1) | (((c) >> 2) & 2) | (((c) >> 4) & 8) | (((c) >> 8) & 0x80) | (((c) >> 16) & 0x8000) | \
     (((c) >> 32) & 0x80000000))

#define CB_KECCAK_LISTED(c) c,

#endif
