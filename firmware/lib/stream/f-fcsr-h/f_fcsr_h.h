/* F-FCSR-H, first version (2005). It reads 10 bytes of the key and 10 of the IV: the eSTREAM test suite
 * declares 16 of each, and the last 6 have no effect. Calls continue one stream. `out` may be `in`.
 */
#ifndef CB_F_FCSR_H_H
#define CB_F_FCSR_H_H

#include <stddef.h>
#include <stdint.h>

#include "common/lanes.h"
#include "common/word32.h"

typedef struct {
    cb_lane main, carry;
} cb_f_fcsr_h_lanes;

typedef struct {
    cb_f_fcsr_h_lanes cells[160 / CB_LANE_BITS];
    uint8_t block[4] CB_WORD_ALIGNED;
    uint8_t left;
    uint8_t key[10];
} cb_f_fcsr_h_ctx;

void cb_f_fcsr_h_key_setup(cb_f_fcsr_h_ctx *ctx, const uint8_t key[10], size_t iv_length);
void cb_f_fcsr_h_iv_setup(cb_f_fcsr_h_ctx *ctx, const uint8_t iv[10]);
void cb_f_fcsr_h_encrypt(cb_f_fcsr_h_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_f_fcsr_h_decrypt cb_f_fcsr_h_encrypt

#endif
