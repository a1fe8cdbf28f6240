#include "tables.h"

#include "common/word32.h"
#include "sboxes.h"

const uint8_t cb_aes_sbox[256] CB_ROM = {CB_AES_SBOX};
const uint8_t cb_aes_inverse_sbox[256] CB_ROM = {CB_AES_INVERSE_SBOX};

#if CB_WORD32

/* Products in GF(2^8), by x, x^2 and x^3. */
#define X1(s) ((s) << 1 ^ ((s) >> 7) * 0x11b)
#define X2(s) ((s) << 2 ^ ((s) >> 6 & 1) * 0x11b ^ ((s) >> 7) * 0x236)
#define X3(s) ((s) << 3 ^ ((s) >> 5 & 1) * 0x11b ^ ((s) >> 6 & 1) * 0x236 ^ ((s) >> 7) * 0x46c)

/* (2, 1, 1, 3) and (14, 9, 13, 11) times s: FIPS 197, 5.1.3 and 5.3.3. */
#define COLUMN(s) ((s)*0x01010100u ^ X1(s) * 0x01000001u)
#define INVERSE_COLUMN(s) (COLUMN(s) ^ X2(s) * 0x00010001u ^ X3(s) * 0x01010101u)

const uint32_t cb_aes_columns[256] = {CB_AES_SBOX_BY(COLUMN)};
const uint32_t cb_aes_inverse_columns[256] = {CB_AES_INVERSE_SBOX_BY(INVERSE_COLUMN)};

#endif
