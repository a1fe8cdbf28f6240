/* SOSEMANUK. CB_SOSEMANUK_KEY_BITS chooses 128 or 256. Calls continue one stream. `out` may be `in`.
 *
 * The key setup only keeps the key, and each IV setup makes the subkeys as it uses them. With
 * CB_SOSEMANUK_SETUP_SEPARATE the key setup stores them, in 400 bytes, and IV setups are quicker.
 */
#ifndef CB_SOSEMANUK_H
#define CB_SOSEMANUK_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

#ifndef CB_SOSEMANUK_KEY_BITS
#define CB_SOSEMANUK_KEY_BITS 128
#elif CB_SOSEMANUK_KEY_BITS != 128 && CB_SOSEMANUK_KEY_BITS != 256
#error "CB_SOSEMANUK_KEY_BITS is 128 or 256"
#endif

/* The S-boxes treat every bit position alike, so they can work on any slice of the four words. */
#if SIZE_MAX > UINT16_MAX
typedef uint32_t cb_sosemanuk_slice;
#else
typedef uint8_t cb_sosemanuk_slice;
#endif

typedef union {
    uint32_t word[4];
    cb_sosemanuk_slice slice[16 / sizeof(cb_sosemanuk_slice)];
} cb_sosemanuk_quad;

typedef struct {
    uint32_t r1, r2;
    uint32_t s[10];
    uint8_t left;
    uint8_t iv_length;
    uint8_t block[16] CB_WORD_ALIGNED;
#ifdef CB_SOSEMANUK_SETUP_SEPARATE
    cb_sosemanuk_quad subkeys[25];
#else
    uint8_t key[CB_SOSEMANUK_KEY_BITS / 8];
#endif
} cb_sosemanuk_ctx;

/* `iv_length` is at most 16. A shorter IV is padded with zero bytes. */
void cb_sosemanuk_key_setup(cb_sosemanuk_ctx *ctx, const uint8_t key[CB_SOSEMANUK_KEY_BITS / 8],
                            size_t iv_length);
void cb_sosemanuk_iv_setup(cb_sosemanuk_ctx *ctx, const uint8_t *iv);
void cb_sosemanuk_encrypt(cb_sosemanuk_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_sosemanuk_decrypt cb_sosemanuk_encrypt

#endif
