#include "word_tables.h"

#include "common/rows.h"

/* Each is read from left to right. */
#define SBOX(n) (uint32_t)(UINT64_C(0xc56b90ad3ef84712) >> (60 - 4 * (n)) & 15)
#define INVERSE_SBOX(n) (uint32_t)(UINT64_C(0x5ef8c12db463079a) >> (60 - 4 * (n)) & 15)

/* Bits 0 to 3 of a nibble go to bits 0, 16, 8 and 24; or to bits 0, 4, 8 and 12. */
#define TO_BYTES(s) (0x00208041 * (s)&0x01010101)
#define TO_NIBBLES(s) ((uint32_t)(UINT64_C(0x1001) * TO_BYTES(s) >> 12) & 0x1111)
#define FORWARD(x) (TO_BYTES(SBOX((x) % 16)) | TO_BYTES(SBOX((x) / 16)) << 1)
#define BACKWARD(x) (TO_NIBBLES(INVERSE_SBOX((x) % 16)) | TO_NIBBLES(INVERSE_SBOX((x) / 16)) << 16)

const uint32_t cb_present_forward[256] = {CB_EVERY_BYTE(FORWARD)};
const uint32_t cb_present_backward[256] = {CB_EVERY_BYTE(BACKWARD)};

const uint8_t cb_present_sbox[16] = {CB_ROW_FROM(SBOX, 0x0)};
