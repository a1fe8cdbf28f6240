/* Dragon. CB_DRAGON_KEY_BITS chooses 128 or 256, for key and IV alike. Calls continue one stream.
 * `out` may be `in`.
 */
#ifndef CB_DRAGON_H
#define CB_DRAGON_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

#ifndef CB_DRAGON_KEY_BITS
#define CB_DRAGON_KEY_BITS 128
#elif CB_DRAGON_KEY_BITS != 128 && CB_DRAGON_KEY_BITS != 256
#error "CB_DRAGON_KEY_BITS is 128 or 256"
#endif

typedef struct {
    uint32_t counter_high, counter_low;
    uint8_t head; /* where word 0 of the register is in `ring` */
    uint8_t left;
    uint8_t block[8] CB_WORD_ALIGNED;
    uint32_t key[CB_DRAGON_KEY_BITS / 32];
    uint32_t ring[32];
} cb_dragon_ctx;

/* `iv_length` is always the key's length; it is there so that all stream ciphers are called alike. */
void cb_dragon_key_setup(cb_dragon_ctx *ctx, const uint8_t key[CB_DRAGON_KEY_BITS / 8], size_t iv_length);
void cb_dragon_iv_setup(cb_dragon_ctx *ctx, const uint8_t iv[CB_DRAGON_KEY_BITS / 8]);
void cb_dragon_encrypt(cb_dragon_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_dragon_decrypt cb_dragon_encrypt

#endif
