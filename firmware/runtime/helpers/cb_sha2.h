/* SHA-2 with a digest of any of its sizes, on the library's SHA-256 and SHA-512. */
#ifndef CB_SHA2_H
#define CB_SHA2_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "../../lib/hash/sha-256/sha_256.h"
#include "../../lib/hash/sha-512/sha_512.h"

/* `bytes` is the size of the digest: 28 or 32 for the first pair, and 48 or 64 for the second. */
void cb_sha2_256_start(cb_sha_256_ctx *ctx, uint8_t bytes);
void cb_sha2_256_end(cb_sha_256_ctx *ctx, uint8_t *out, uint8_t bytes, const uint8_t *in, size_t length);
void cb_sha2_512_start(cb_sha_512_ctx *ctx, uint8_t bytes);
void cb_sha2_512_end(cb_sha_512_ctx *ctx, uint8_t *out, uint8_t bytes, const uint8_t *in, size_t length);

#define CB_SHA2_WHOLE(name, base, bytes)                                                                     \
    static inline int name(uint8_t *out, const uint8_t *in, size_t length)                                   \
    {                                                                                                        \
        cb_sha_##base##_ctx s;                                                                               \
        cb_sha2_##base##_start(&s, bytes);                                                                   \
        cb_sha2_##base##_end(&s, out, bytes, in, length);                                                    \
        return 0;                                                                                            \
    }

#ifdef __cplusplus
}
#endif

#endif
