#include "cb_sha2.h"

#include "common/rom.h"

/* FIPS 180-4, 5.3.4. The low half of each is SHA-224's, of 5.3.2. */
static const uint64_t shorter[8] CB_ROM = {0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17,
                                           0x152fecd8f70e5939, 0x67332667ffc00b31, 0x8eb44a8768581511,
                                           0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4};

void cb_sha2_256_start(cb_sha_256_ctx *ctx, uint8_t bytes)
{
    cb_sha_256_init(ctx);
    for (uint8_t i = 0; bytes < 32 && i < 8; i++)
        cb_rom_copy(&ctx->state[i], &shorter[i], 4);
}

void cb_sha2_256_end(cb_sha_256_ctx *ctx, uint8_t *out, uint8_t bytes, const uint8_t *in, size_t length)
{
    uint8_t whole[32];
    cb_sha_256_update(ctx, in, length);
    cb_sha_256_final(ctx, whole);
    memcpy(out, whole, bytes);
}

/* For the `digest` of an adapter. */
void cb_sha2_256(uint8_t digest[32], const uint8_t *message, size_t length)
{
    cb_sha_256_ctx ctx;
    cb_sha_256_init(&ctx);
    cb_sha_256_update(&ctx, message, length);
    cb_sha_256_final(&ctx, digest);
}

void cb_sha2_512_start(cb_sha_512_ctx *ctx, uint8_t bytes)
{
    cb_sha_512_init(ctx);
    if (bytes < 64)
        cb_rom_copy(ctx->state, shorter, sizeof shorter);
}

void cb_sha2_512_end(cb_sha_512_ctx *ctx, uint8_t *out, uint8_t bytes, const uint8_t *in, size_t length)
{
    uint8_t whole[64];
    cb_sha_512_update(ctx, in, length);
    cb_sha_512_final(ctx, whole);
    memcpy(out, whole, bytes);
}
