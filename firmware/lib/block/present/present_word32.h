/* Include this in place of present.h for word32.c and arm_fast.S, whose context is another. */
#ifndef CB_PRESENT_WORD32_H
#define CB_PRESENT_WORD32_H

#include "common/pairs.h"

#define CB_PRESENT_ROUND_KEYS uint32_t round_keys[32 * 2] CB_PAIR_ALIGNED
#include "present.h"

/* A context serves one direction: encryption after cb_present_key_setup, and decryption after this. */
void cb_present_decrypt_key_setup(cb_present_ctx *ctx, const uint8_t key[CB_PRESENT_KEY_BITS / 8]);

#endif
