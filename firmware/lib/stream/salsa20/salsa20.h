/* Salsa20/20. CB_SALSA20_KEY_BITS chooses 128 or 256. Calls continue one stream. `out` may be `in`.
 *
 * The context holds no keystream, so a call that starts inside a 64-byte block makes that block again.
 * For many short calls define CB_SALSA20_KEYSTREAM_BUFFERED, which costs 64 bytes.
 */
#ifndef CB_SALSA20_H
#define CB_SALSA20_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

#ifndef CB_SALSA20_KEY_BITS
#define CB_SALSA20_KEY_BITS 128
#elif CB_SALSA20_KEY_BITS != 128 && CB_SALSA20_KEY_BITS != 256
#error "CB_SALSA20_KEY_BITS is 128 or 256"
#endif

typedef struct {
    uint32_t counter[2]; /* the number of the current block, low word first */
    uint8_t key[CB_SALSA20_KEY_BITS / 8];
    uint8_t iv[8];
    uint8_t left;
#ifdef CB_SALSA20_KEYSTREAM_BUFFERED
    uint8_t block[64] CB_WORD_ALIGNED;
#endif
} cb_salsa20_ctx;

/* `iv_length` is always 8; it is there so that all stream ciphers are called alike. */
void cb_salsa20_key_setup(cb_salsa20_ctx *ctx, const uint8_t key[CB_SALSA20_KEY_BITS / 8], size_t iv_length);
void cb_salsa20_iv_setup(cb_salsa20_ctx *ctx, const uint8_t iv[8]);
void cb_salsa20_encrypt(cb_salsa20_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_salsa20_decrypt cb_salsa20_encrypt

#endif
