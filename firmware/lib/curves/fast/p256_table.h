#ifndef CB_P256_TABLE_H
#define CB_P256_TABLE_H

#include "digits.h"
#include "fe.h"

/* For the comb of digits.h. Each row has x and y, times 2^256. */
extern const cb_fe_packed cb_p256_table[CB_COMB_BLOCKS * CB_COMB_ROWS * 2];

#endif
