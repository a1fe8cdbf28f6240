/* LEA (KS X 3246, ISO/IEC 29192-2). CB_LEA_KEY_BITS chooses 128, 192 or 256. `out` may be `in`. */
#ifndef CB_LEA_H
#define CB_LEA_H

#include <stdint.h>

#include "common/pairs.h"

#ifndef CB_LEA_KEY_BITS
#define CB_LEA_KEY_BITS 128
#elif CB_LEA_KEY_BITS != 128 && CB_LEA_KEY_BITS != 192 && CB_LEA_KEY_BITS != 256
#error "CB_LEA_KEY_BITS is 128, 192 or 256"
#endif
#define CB_LEA_ROUNDS (CB_LEA_KEY_BITS / 16 + 16)

/* A round key has six words, but from a 128-bit key three of them are the same. */
#define CB_LEA_ROUND_WORDS (CB_LEA_KEY_BITS == 128 ? 4 : 6)

typedef struct {
    uint32_t round_keys[CB_LEA_ROUNDS * CB_LEA_ROUND_WORDS] CB_PAIR_ALIGNED;
} cb_lea_ctx;

void cb_lea_key_setup(cb_lea_ctx *ctx, const uint8_t key[CB_LEA_KEY_BITS / 8]);
void cb_lea_encrypt(const cb_lea_ctx *ctx, uint8_t out[16], const uint8_t in[16]);
void cb_lea_decrypt(const cb_lea_ctx *ctx, uint8_t out[16], const uint8_t in[16]);

#endif
