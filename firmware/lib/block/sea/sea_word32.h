/* Include this in place of sea.h for word32.c, whose context is another. */
#ifndef CB_SEA_WORD32_H
#define CB_SEA_WORD32_H

#define CB_SEA_ROUND_KEYS uint32_t round_keys[47][3]
#include "sea.h"

#endif
