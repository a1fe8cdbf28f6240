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

#define CB_KECCAK_ROUND_CONSTANTS \
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, \
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009, \
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a, \
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003, \
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a, \
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008

/* clang-format on */

#endif
