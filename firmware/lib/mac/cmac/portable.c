#include "cmac.h"

#include <string.h>

#include "common/keystream.h"
#include "common/word_blocks.h"

#if CB_BASE_BLOCK_BYTES != 8 && CB_BASE_BLOCK_BYTES != 16
#error "CMAC is defined for blocks of 64 and 128 bits"
#endif

enum { BLOCK = CB_BASE_BLOCK_BYTES, POLYNOMIAL = BLOCK == 16 ? 0x87 : 0x1b };

/* NIST SP 800-38B, 6.1, with no branch on the secret. */
static void double_subkey(uint8_t subkey[BLOCK])
{
    uint8_t overflow = (uint8_t)((int8_t)subkey[0] >> 7);
    CB_KEEP_APART(overflow);
    uint8_t carry = overflow & POLYNOMIAL;

    for (uint8_t *byte = subkey + BLOCK; byte != subkey;) {
        uint8_t old = *--byte;
        *byte = (uint8_t)(old << 1) ^ carry;
        carry = old >> 7;
    }
}

void cb_cmac_init(cb_cmac_ctx *ctx, const uint8_t *key, size_t key_length)
{
    (void)key_length;
    CB_BASE_NAME(key_setup)(&ctx->cipher, key);
    memset(ctx->chain, 0, BLOCK);
    ctx->used = 0;
    CB_BASE_NAME(encrypt)(&ctx->cipher, ctx->subkey, ctx->chain);
    double_subkey(ctx->subkey);
}

/* A full block waits until more follows, since the last one is treated differently. */
void cb_cmac_update(cb_cmac_ctx *ctx, const uint8_t *in, size_t length)
{
    uint8_t used = ctx->used;

    while (length) {
        if (used == BLOCK) {
            CB_BASE_NAME(encrypt)(&ctx->cipher, ctx->chain, ctx->chain);
            used = 0;
        }
        if (CB_WORD32 && !used && length >= BLOCK) {
            cb_xor_block(ctx->chain, ctx->chain, in, BLOCK);
            in += BLOCK;
            length -= BLOCK;
            used = BLOCK;
            continue;
        }
        uint8_t room = BLOCK - used, count = length < room ? (uint8_t)length : room;
        cb_keystream_apply(ctx->chain + used, ctx->chain + used, in, count);
        in += count;
        length -= count;
        used += count;
    }
    ctx->used = used;
}

void cb_cmac_final(cb_cmac_ctx *ctx, uint8_t out[BLOCK])
{
    if (ctx->used < BLOCK) {
        ctx->chain[ctx->used] ^= 0x80;
        double_subkey(ctx->subkey);
    }
    cb_keystream_apply(out, ctx->chain, ctx->subkey, BLOCK);
    CB_BASE_NAME(encrypt)(&ctx->cipher, out, out);
}
