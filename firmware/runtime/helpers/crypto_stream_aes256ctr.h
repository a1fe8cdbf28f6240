/* AES-256 in counter mode under SUPERCOP's name. */
#ifndef CB_CRYPTO_STREAM_AES256CTR_H
#define CB_CRYPTO_STREAM_AES256CTR_H

#include "cb_aes_helper.h"

#define crypto_stream_aes256ctr_KEYBYTES 32
#define crypto_stream_aes256ctr_NONCEBYTES 16

static inline int crypto_stream_aes256ctr(uint8_t *out, size_t length, const uint8_t *nonce,
                                          const uint8_t *key)
{
    cb_aes256_keys keys;
    uint8_t counter[16];

    memcpy(counter, nonce, sizeof counter);
    cb_aes256_expand(&keys, key);
    cb_aes256_ctr(&keys, out, length, counter);
    return 0;
}

#endif
