/* SHA-2 under the names that PQClean's and pqm4's code calls. */
#ifndef CB_PQ_SHA2_H
#define CB_PQ_SHA2_H

#include "cb_sha2.h"

#define CB_SHA2(name, base, bytes)                                                                           \
    CB_SHA2_WHOLE(name, base, bytes)                                                                         \
    typedef cb_sha_##base##_ctx name##ctx;                                                                   \
    static inline void name##_inc_init(name##ctx *s)                                                         \
    {                                                                                                        \
        cb_sha2_##base##_start(s, bytes);                                                                    \
    }                                                                                                        \
    static inline void name##_inc_blocks(name##ctx *s, const uint8_t *in, size_t blocks)                     \
    {                                                                                                        \
        cb_sha_##base##_update(s, in, blocks *(base / 4));                                                   \
    }                                                                                                        \
    static inline void name##_inc_finalize(uint8_t *out, name##ctx *s, const uint8_t *in, size_t length)     \
    {                                                                                                        \
        cb_sha2_##base##_end(s, out, bytes, in, length);                                                     \
    }                                                                                                        \
    static inline void name##_inc_ctx_clone(name##ctx *to, const name##ctx *from)                            \
    {                                                                                                        \
        *to = *from;                                                                                         \
    }                                                                                                        \
    static inline void name##_inc_ctx_release(name##ctx *s)                                                  \
    {                                                                                                        \
        (void)s;                                                                                             \
    }

CB_SHA2(sha224, 256, 28)
CB_SHA2(sha256, 256, 32)
CB_SHA2(sha384, 512, 48)
CB_SHA2(sha512, 512, 64)

#endif
