/* Include this in place of aes.h for bitsliced.c, whose context is another. */
#ifndef CB_AES_BITSLICED_H
#define CB_AES_BITSLICED_H

#include <stddef.h>

#include "common/pairs.h"

#ifdef CB_AES_BITSLICED_ALONE /* without bitsliced_arm.S */
#define CB_AES_ROUND_KEYS uint32_t round_keys[CB_AES_ROUNDS + 1][8]
#else
#define CB_AES_ROUND_KEYS uint32_t round_keys[CB_AES_ROUNDS + 1][8] CB_PAIR_ALIGNED
#endif
#include "aes.h"

/* CTR hands whole blocks to this, which takes two at a time. `blocks` is at least 1. */
#define cb_aes_has_ctr_run 1
void cb_aes_ctr_run(const cb_aes_ctx *ctx, uint8_t *out, const uint8_t *in, size_t blocks,
                    uint8_t counter[16]);

#endif
