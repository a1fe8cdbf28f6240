/* mCrypton with a 128-bit key, big-endian and high nibble first. Public programs for mCrypton disagree with
 * each other; this one follows the majority on each point. `out` may be `in`.
 */
#ifndef CB_MCRYPTON_H
#define CB_MCRYPTON_H

#include <stdint.h>

#include "common/word32.h"

typedef struct {
    uint8_t round_keys[13 * 8] CB_WORD_ALIGNED;
} cb_mcrypton_ctx;

void cb_mcrypton_key_setup(cb_mcrypton_ctx *ctx, const uint8_t key[16]);
void cb_mcrypton_encrypt(const cb_mcrypton_ctx *ctx, uint8_t out[8], const uint8_t in[8]);
void cb_mcrypton_decrypt(const cb_mcrypton_ctx *ctx, uint8_t out[8], const uint8_t in[8]);

#endif
