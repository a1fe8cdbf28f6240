/* What avr-fast has besides the functions of lea.h. */
#ifndef CB_LEA_AVR_FAST_H
#define CB_LEA_AVR_FAST_H

#include "lea.h"

/* An AVR has no cache, so GCM may use a table: aead/gcm/ghash_avr.S. */
#define cb_lea_has_ghash_table 1

#endif
