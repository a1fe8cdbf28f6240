/* Include this in place of aes.h for word32.c, whose context is another. */
#ifndef CB_AES_WORD32_H
#define CB_AES_WORD32_H

#include "common/pairs.h"

#define CB_AES_ROUND_KEYS uint32_t round_keys[4 * (CB_AES_ROUNDS + 1)] CB_PAIR_ALIGNED
#include "aes.h"

/* A context serves one direction: cb_aes_encrypt after cb_aes_key_setup, and cb_aes_decrypt after this. */
void cb_aes_decrypt_key_setup(cb_aes_ctx *ctx, const uint8_t key[CB_AES_KEY_BITS / 8]);

#endif
