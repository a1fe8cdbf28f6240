/* PRESENT's tables, for the state that words.h describes. */
#ifndef CB_PRESENT_WORD_TABLES_H
#define CB_PRESENT_WORD_TABLES_H

#include <stdint.h>

extern const uint8_t cb_present_sbox[16];

/* What byte 0 adds to its word in a round. Each next byte's bits lie two places higher, or backward one. */
extern const uint32_t cb_present_forward[256], cb_present_backward[256];

#endif
