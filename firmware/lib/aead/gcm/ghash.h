/* The multiplication of GHASH (NIST SP 800-38D, 6.3). */
#ifndef CB_GHASH_H
#define CB_GHASH_H

#include <stdint.h>

/* block = block * key, in GF(2^128). */
void cb_ghash_multiply(uint8_t block[16], const uint8_t key[16]);

#endif
