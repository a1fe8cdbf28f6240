/* Speck64/128. Each key and block is the byte-reverse of the string that the 2013 paper prints.
 * `out` may be `in`.
 */
#ifndef CB_SPECK_64_H
#define CB_SPECK_64_H

#include <stdint.h>

#include "common/pairs.h"

typedef struct {
    uint32_t round_keys[27] CB_PAIR_ALIGNED;
} cb_speck_64_ctx;

void cb_speck_64_key_setup(cb_speck_64_ctx *ctx, const uint8_t key[16]);
void cb_speck_64_encrypt(const cb_speck_64_ctx *ctx, uint8_t out[8], const uint8_t in[8]);
void cb_speck_64_decrypt(const cb_speck_64_ctx *ctx, uint8_t out[8], const uint8_t in[8]);

#endif
