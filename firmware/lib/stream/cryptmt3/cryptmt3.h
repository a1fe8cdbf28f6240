/* CryptMT version 3. CB_CRYPTMT3_KEY_BITS chooses 128 or 256. `iv_length` is 16. Calls continue one stream.
 * `out` may be `in`.
 */
#ifndef CB_CRYPTMT3_H
#define CB_CRYPTMT3_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

#ifndef CB_CRYPTMT3_KEY_BITS
#define CB_CRYPTMT3_KEY_BITS 128
#elif CB_CRYPTMT3_KEY_BITS != 128 && CB_CRYPTMT3_KEY_BITS != 256
#error "CB_CRYPTMT3_KEY_BITS is 128 or 256"
#endif
#define CB_CRYPTMT3_STARTER_QUADS (2 + CB_CRYPTMT3_KEY_BITS / 64)
#define CB_CRYPTMT3_RING_QUADS 156

typedef struct {
    uint32_t word[4];
} cb_cryptmt3_quad;

typedef struct {
    /* Every step works on these four. An AVR reaches the first 64 bytes fastest. */
    cb_cryptmt3_quad x;           /* the newest of the sequence X */
    cb_cryptmt3_quad r;           /* the newest of the starter */
    cb_cryptmt3_quad accumulator; /* the starter's */
    cb_cryptmt3_quad memory;      /* the filter's */

    uint8_t starter_position;
    uint8_t ring_position;
    uint8_t starting; /* until the ring is full */
    uint8_t left;
    uint8_t block[16] CB_WORD_ALIGNED;
    uint8_t key[CB_CRYPTMT3_KEY_BITS / 8];
    cb_cryptmt3_quad starter[CB_CRYPTMT3_STARTER_QUADS];
    cb_cryptmt3_quad ring[CB_CRYPTMT3_RING_QUADS];
} cb_cryptmt3_ctx;

void cb_cryptmt3_key_setup(cb_cryptmt3_ctx *ctx, const uint8_t key[CB_CRYPTMT3_KEY_BITS / 8],
                           size_t iv_length);
void cb_cryptmt3_iv_setup(cb_cryptmt3_ctx *ctx, const uint8_t iv[16]);
void cb_cryptmt3_encrypt(cb_cryptmt3_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_cryptmt3_decrypt cb_cryptmt3_encrypt

#endif
