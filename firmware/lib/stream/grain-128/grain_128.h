/* Grain-128 (2006), which is not Grain-128a. `iv_length` is 12. Calls continue one stream.
 * `out` may be `in`.
 */
#ifndef CB_GRAIN_128_H
#define CB_GRAIN_128_H

#include <stddef.h>
#include <stdint.h>

#include "common/lanes.h"
#include "common/word32.h"

typedef struct {
    cb_lane linear, nonlinear;
} cb_grain_128_lanes;

typedef struct {
    /* The two registers, and on a small CPU room for the 128 bits that a block adds to each. */
    cb_grain_128_lanes history[(CB_WORD32 ? 128 : 256) / CB_LANE_BITS];
    uint8_t block[16] CB_WORD_ALIGNED;
    uint8_t left;
    uint8_t key[16] CB_WORD_ALIGNED;
} cb_grain_128_ctx;

void cb_grain_128_key_setup(cb_grain_128_ctx *ctx, const uint8_t key[16], size_t iv_length);
void cb_grain_128_iv_setup(cb_grain_128_ctx *ctx, const uint8_t iv[12]);
void cb_grain_128_encrypt(cb_grain_128_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_grain_128_decrypt cb_grain_128_encrypt

#endif
