/* Speck128/128. Each key and block is the byte-reverse of the string that the 2013 paper prints.
 * `out` may be `in`.
 */
#ifndef CB_SPECK_128_H
#define CB_SPECK_128_H

#include <stdint.h>

#include "common/pairs.h"

typedef struct {
    uint32_t round_keys[32 * 2] CB_PAIR_ALIGNED;
} cb_speck_128_ctx;

void cb_speck_128_key_setup(cb_speck_128_ctx *ctx, const uint8_t key[16]);
void cb_speck_128_encrypt(const cb_speck_128_ctx *ctx, uint8_t out[16], const uint8_t in[16]);
void cb_speck_128_decrypt(const cb_speck_128_ctx *ctx, uint8_t out[16], const uint8_t in[16]);

#endif
