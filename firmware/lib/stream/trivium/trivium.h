/* Trivium, in the bit order of eSTREAM phase 3. `iv_length` is at most 10. Calls continue one stream.
 * `out` may be `in`.
 */
#ifndef CB_TRIVIUM_H
#define CB_TRIVIUM_H

#include <stddef.h>
#include <stdint.h>

#include "common/lanes.h"
#include "common/word32.h"

typedef struct {
    cb_lane a, b, c;
} cb_trivium_lanes;

typedef struct {
    /* The latest 128 bits of each sequence, and on a small CPU room for the 128 that a block adds. */
    cb_trivium_lanes history[(CB_WORD32 ? 128 : 256) / CB_LANE_BITS];
    uint8_t block[16] CB_WORD_ALIGNED;
    uint8_t left;
    uint8_t iv_length;
    uint8_t key[10];
} cb_trivium_ctx;

void cb_trivium_key_setup(cb_trivium_ctx *ctx, const uint8_t key[10], size_t iv_length);
void cb_trivium_iv_setup(cb_trivium_ctx *ctx, const uint8_t *iv);
void cb_trivium_encrypt(cb_trivium_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_trivium_decrypt cb_trivium_encrypt

#endif
