/* Include this in place of hight.h for word32.c and arm_fast.S, whose context is another. */
#ifndef CB_HIGHT_WORD32_H
#define CB_HIGHT_WORD32_H

#include "common/pairs.h"

/* Four bytes of key are two words: bytes 0 and 2 in the low bytes of one's halves, and bytes 1 and 3 in the
 * other's. A subkey may have a carry above each of them.
 */
#define CB_HIGHT_KEYS(name, bytes) uint32_t name[(bytes) / 2] CB_PAIR_ALIGNED
#include "hight.h"

#endif
