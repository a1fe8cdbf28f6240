/* What arm_fast.S has besides the functions of aes_word32.h. Include this in place of aes.h. */
#ifndef CB_AES_ARM_FAST_H
#define CB_AES_ARM_FAST_H

#include <stddef.h>

#include "aes_word32.h"

/* CTR hands whole blocks to this. `blocks` is at least 1, and `counter` is at a multiple of 4. */
#define cb_aes_has_ctr_run 1
void cb_aes_ctr_run(const cb_aes_ctx *ctx, uint8_t *out, const uint8_t *in, size_t blocks,
                    uint8_t counter[16]);

/* This AES shows its key to the cache already, so GCM loses nothing by a table: aead/gcm/ghash_arm.S. */
#define cb_aes_has_ghash_table 1

#endif
