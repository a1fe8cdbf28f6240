/* HIGHT (Hong et al., CHES 2006, section 2) on two bytes at once. Bytes i and i + 4 of the block always go
 * through the same steps, so they share a word: x[i] has them in the low bytes of its halves.
 */
#include "hight_word32.h"

#include "common/word_blocks.h"

#define BYTES UINT32_C(0x00ff00ff)
/* Keeps a borrow out of the high half. */
#define GUARD UINT32_C(0x100)

/* With a copy of each byte above it, a shift is a rotation. These leave rubbish between the bytes. */
CB_INLINE uint32_t f0(uint32_t x)
{
    x |= x << 8;
    return x >> 7 ^ x >> 6 ^ x >> 1;
}

CB_INLINE uint32_t f1(uint32_t x)
{
    x |= x << 8;
    return x >> 5 ^ x >> 4 ^ x >> 2;
}

CB_INLINE void load(uint32_t x[4], const uint8_t in[8])
{
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        x[i] = in[i] | (uint32_t)in[i + 4] << 16;
}

CB_INLINE void store(uint8_t out[8], uint32_t x0, uint32_t x1, uint32_t x2, uint32_t x3)
{
    const uint32_t x[4] = {x0, x1, x2, x3};

    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        out[i] = (uint8_t)x[i], out[i + 4] = (uint8_t)(x[i] >> 16);
}

void cb_hight_encrypt(const cb_hight_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    uint32_t x[4];

    load(x, in);
    x[0] = (x[0] + ctx->first_whitening[0]) & BYTES;
    x[2] ^= ctx->first_whitening[1];
    for (const uint32_t *key = ctx->subkeys; key != ctx->subkeys + 64;) {
        CB_UNROLLED
        for (uint8_t round = 0; round < 4; round++, key += 2) {
            const uint32_t wrapped = cb_rol32(x[3] ^ ((f0(x[2]) & BYTES) + key[1]), 16) & BYTES;
            x[3] = x[2];
            x[2] = (x[1] + ((f1(x[0]) ^ key[0]) & BYTES)) & BYTES;
            x[1] = x[0];
            x[0] = wrapped;
        }
    }
    /* The last round is not to move its bytes, so they go back by one. */
    store(out, x[1] + ctx->last_whitening[0], x[2], x[3] ^ ctx->last_whitening[1], cb_rol32(x[0], 16));
}

void cb_hight_decrypt(const cb_hight_ctx *ctx, uint8_t out[8], const uint8_t in[8])
{
    uint32_t y[4];

    load(y, in);
    uint32_t x[4] = {cb_rol32(y[3], 16), ((y[0] | GUARD) - ctx->last_whitening[0]) & BYTES, y[1],
                     y[2] ^ ctx->last_whitening[1]};
    for (const uint32_t *key = ctx->subkeys + 64; key != ctx->subkeys;) {
        CB_UNROLLED
        for (uint8_t round = 0; round < 4; round++) {
            const uint32_t wrapped = cb_rol32(x[0], 16);
            key -= 2;
            x[0] = x[1];
            x[1] = ((x[2] | GUARD) - ((f1(x[0]) ^ key[0]) & BYTES)) & BYTES;
            x[2] = x[3];
            x[3] = (wrapped ^ ((f0(x[2]) & BYTES) + key[1])) & BYTES;
        }
    }
    store(out, (x[0] | GUARD) - ctx->first_whitening[0], x[1], x[2] ^ ctx->first_whitening[1], x[3]);
}
