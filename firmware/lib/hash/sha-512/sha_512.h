/* SHA-512 (FIPS 180-4), for messages of less than 512 GiB: `init`, any calls of `update`, then `final`. */
#ifndef CB_SHA_512_H
#define CB_SHA_512_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t blocks;
    uint8_t used;
    uint64_t state[8];
    uint8_t block[128];
} cb_sha_512_ctx;

void cb_sha_512_init(cb_sha_512_ctx *ctx);
void cb_sha_512_update(cb_sha_512_ctx *ctx, const uint8_t *in, size_t length);
void cb_sha_512_final(cb_sha_512_ctx *ctx, uint8_t out[64]);

/* The part that each implementation supplies. */
extern const uint64_t cb_sha_512_constants[80];
void cb_sha_512_compress(uint64_t state[8], const uint8_t block[128]);

#endif
