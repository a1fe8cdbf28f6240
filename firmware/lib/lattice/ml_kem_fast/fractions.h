/* Plantard's multiplication modulo q (IEEE Transactions on Emerging Topics in Computing 9, 2021), for C and
 * assembly. The low word of a * FRACTION(z) is the fractional part of az/q. Its top half times q, rounded, is
 * az modulo q, within q/2. That is exact while a is below 2^20 in size.
 *
 * With the inverse of q in place of a fraction, the result is a/R, where R is -2^32, for a below 1.9 * 10^9.
 */
#ifndef CB_ML_KEM_FRACTIONS_H
#define CB_ML_KEM_FRACTIONS_H

/* z/q in units of 2^-32, for z from 0 to q - 1. */
#define CB_ML_KEM_FRACTION(z) (((z)*0x100000000 + 1664) / 3329)
#define CB_ML_KEM_INVERSE_OF_Q 0x6ba8f301
#define CB_ML_KEM_R 1976
#define CB_ML_KEM_R_OVER_128 1888

#endif
