#ifndef CB_AES_TABLES_H
#define CB_AES_TABLES_H

#include "common/rom.h"

extern const uint8_t cb_aes_sbox[256] CB_ROM;
extern const uint8_t cb_aes_inverse_sbox[256] CB_ROM;

/* What a byte in row 0 gives its column, through the S-box and MixColumns, or through their inverses. Row r
 * is byte r of a word, and a byte in that row gives the same word turned left by r bytes. Not on an AVR.
 */
extern const uint32_t cb_aes_columns[256];
extern const uint32_t cb_aes_inverse_columns[256];

#endif
