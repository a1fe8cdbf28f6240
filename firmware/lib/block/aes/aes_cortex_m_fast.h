/* What cortex-m-fast has besides the functions of aes_word32.h. Include this in place of aes.h. */
#ifndef CB_AES_CORTEX_M_FAST_H
#define CB_AES_CORTEX_M_FAST_H

#include "aes_word32.h"

/* This AES has a table already, so GCM loses nothing by one: aead/gcm/ghash_arm.S, which needs Thumb-2. */
#ifdef __thumb2__
#define cb_aes_has_ghash_table 1
#endif

#endif
