/* What avr_fast.S has besides the functions of aes.h. */
#ifndef CB_AES_AVR_FAST_H
#define CB_AES_AVR_FAST_H

#include <stddef.h>

#include "aes.h"

/* Fills 512 bytes of tables in RAM. Call it once, before anything else. */
void cb_aes_table_setup(void);

/* The modes hand whole blocks to these, which keep the state in registers. `blocks` is at least 1. */
#define cb_aes_has_block_runs 1
void cb_aes_cfb_encrypt_run(const cb_aes_ctx *ctx, uint8_t *out, const uint8_t *in, size_t blocks,
                            uint8_t feedback[16]);
void cb_aes_cfb_decrypt_run(const cb_aes_ctx *ctx, uint8_t *out, const uint8_t *in, size_t blocks,
                            uint8_t feedback[16]);
void cb_aes_ctr_run(const cb_aes_ctx *ctx, uint8_t *out, const uint8_t *in, size_t blocks,
                    uint8_t counter[16]);

/* An AVR has no cache, so GCM may use a table: aead/gcm/ghash_avr.S. */
#define cb_aes_has_ghash_table 1

#endif
