/* AES under the names that PQClean's and pqm4's code calls. */
#ifndef CB_PQ_AES_H
#define CB_PQ_AES_H

#include "cb_aes_helper.h"

#define AES128_KEYBYTES 16
#define AES192_KEYBYTES 24
#define AES256_KEYBYTES 32
#define AESCTR_NONCEBYTES 12
#define AES_BLOCKBYTES 16

#define CB_PQ_AES(bits)                                                                                      \
    typedef cb_aes##bits##_keys aes##bits##ctx;                                                              \
    static inline void aes##bits##_ecb_keyexp(aes##bits##ctx *s, const uint8_t *key)                         \
    {                                                                                                        \
        cb_aes##bits##_expand(s, key);                                                                       \
    }                                                                                                        \
    static inline void aes##bits##_ctr_keyexp(aes##bits##ctx *s, const uint8_t *key)                         \
    {                                                                                                        \
        cb_aes##bits##_expand(s, key);                                                                       \
    }                                                                                                        \
    static inline void aes##bits##_ecb(uint8_t *out, const uint8_t *in, size_t blocks,                       \
                                       const aes##bits##ctx *s)                                              \
    {                                                                                                        \
        cb_aes##bits##_ecb(s, out, in, blocks);                                                              \
    }                                                                                                        \
    static inline void aes##bits##_ctr(uint8_t *out, size_t length, const uint8_t *nonce,                    \
                                       const aes##bits##ctx *s)                                              \
    {                                                                                                        \
        uint8_t counter[16] = {0};                                                                           \
        memcpy(counter, nonce, AESCTR_NONCEBYTES);                                                           \
        cb_aes##bits##_ctr(s, out, length, counter);                                                         \
    }                                                                                                        \
    static inline void aes##bits##_ctx_release(aes##bits##ctx *s)                                            \
    {                                                                                                        \
        (void)s;                                                                                             \
    }

CB_PQ_AES(128)
CB_PQ_AES(192)
CB_PQ_AES(256)

#endif
