/* SHA-3 and SHAKE under the names that PQClean's and pqm4's code calls, on the library's sponge. */
#ifndef CB_FIPS202_H
#define CB_FIPS202_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "../../lib/keccak/sponge.h"

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

#define CB_INCREMENTAL(name, rate, suffix)                                                                   \
    typedef cb_sponge name##incctx;                                                                          \
    static inline void name##_inc_init(cb_sponge *s)                                                         \
    {                                                                                                        \
        cb_sponge_init(s, rate, suffix);                                                                     \
    }                                                                                                        \
    static inline void name##_inc_absorb(cb_sponge *s, const uint8_t *in, size_t length)                     \
    {                                                                                                        \
        cb_sponge_absorb(s, in, length);                                                                     \
    }                                                                                                        \
    static inline void name##_inc_ctx_clone(cb_sponge *to, const cb_sponge *from)                            \
    {                                                                                                        \
        *to = *from;                                                                                         \
    }                                                                                                        \
    static inline void name##_inc_ctx_release(cb_sponge *s)                                                  \
    {                                                                                                        \
        (void)s;                                                                                             \
    }

#define CB_SHAKE(name, rate)                                                                                 \
    CB_INCREMENTAL(name, rate, CB_SHAKE_SUFFIX)                                                              \
    typedef cb_sponge name##ctx;                                                                             \
    static inline void name##_inc_finalize(cb_sponge *s)                                                     \
    {                                                                                                        \
        (void)s;                                                                                             \
    }                                                                                                        \
    static inline void name##_inc_squeeze(uint8_t *out, size_t length, cb_sponge *s)                         \
    {                                                                                                        \
        cb_sponge_squeeze(s, out, length);                                                                   \
    }                                                                                                        \
    static inline void name##_absorb(cb_sponge *s, const uint8_t *in, size_t length)                         \
    {                                                                                                        \
        name##_inc_init(s);                                                                                  \
        cb_sponge_absorb(s, in, length);                                                                     \
    }                                                                                                        \
    static inline void name##_squeezeblocks(uint8_t *out, size_t blocks, cb_sponge *s)                       \
    {                                                                                                        \
        cb_sponge_squeeze(s, out, blocks *rate);                                                             \
    }                                                                                                        \
    static inline void name##_ctx_clone(cb_sponge *to, const cb_sponge *from)                                \
    {                                                                                                        \
        *to = *from;                                                                                         \
    }                                                                                                        \
    static inline void name##_ctx_release(cb_sponge *s)                                                      \
    {                                                                                                        \
        (void)s;                                                                                             \
    }                                                                                                        \
    static inline void name(uint8_t *out, size_t out_length, const uint8_t *in, size_t length)               \
    {                                                                                                        \
        cb_sponge s;                                                                                         \
        name##_absorb(&s, in, length);                                                                       \
        cb_sponge_squeeze(&s, out, out_length);                                                              \
    }

#define CB_SHA3(name, rate)                                                                                  \
    CB_INCREMENTAL(name, rate, CB_SHA3_SUFFIX)                                                               \
    static inline void name##_inc_finalize(uint8_t *out, cb_sponge *s)                                       \
    {                                                                                                        \
        cb_sponge_squeeze(s, out, (200 - rate) / 2);                                                         \
    }                                                                                                        \
    static inline void name(uint8_t *out, const uint8_t *in, size_t length)                                  \
    {                                                                                                        \
        cb_sponge s;                                                                                         \
        name##_inc_init(&s);                                                                                 \
        cb_sponge_absorb(&s, in, length);                                                                    \
        name##_inc_finalize(out, &s);                                                                        \
    }

CB_SHAKE(shake128, SHAKE128_RATE)
CB_SHAKE(shake256, SHAKE256_RATE)
CB_SHA3(sha3_256, SHA3_256_RATE)
CB_SHA3(sha3_384, SHA3_384_RATE)
CB_SHA3(sha3_512, SHA3_512_RATE)

#ifdef __cplusplus
}
#endif

#endif
