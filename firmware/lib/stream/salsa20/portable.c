/* Salsa20/20. Section numbers are those of Bernstein's "Salsa20 specification". */
#include "blocks.h"

#include <string.h>

#include "common/bytes.h"
#include "common/keystream.h"
#include "common/rotate.h"

/* Section 3. */
CB_INLINE void quarter_round(uint32_t x[16], uint8_t i, uint8_t j, uint8_t k, uint8_t l)
{
    uint32_t a = x[i], d = x[l];
    uint32_t b = x[j] = cb_rol32(a + d, 7) ^ x[j];
    uint32_t c = x[k] = cb_rol32(b + a, 9) ^ x[k];
    x[l] = d ^= cb_rol32(c + b, 13);
    x[i] = a ^ cb_rol32(d + c, 18);
    CB_FORGET_MEMORY();
}

/* Sections 4 to 6: columns, then rows. */
CB_STAGE void double_rounds(uint32_t x[16])
{
    for (uint8_t count = 10; count; count--) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 5, 9, 13, 1);
        quarter_round(x, 10, 14, 2, 6);
        quarter_round(x, 15, 3, 7, 11);
        quarter_round(x, 0, 1, 2, 3);
        quarter_round(x, 5, 6, 7, 4);
        quarter_round(x, 10, 11, 8, 9);
        quarter_round(x, 15, 12, 13, 14);
    }
}

#if CB_WORD32

/* Section 8. */
void cb_salsa20_xor_blocks(void *input, uint8_t *out, const uint8_t *in, size_t length)
{
    uint32_t *words = input;

    for (; length; length -= 64, in += 64, out += 64) {
        uint32_t x[16];

        if (!++words[COUNTER])
            words[COUNTER + 1]++;
        CB_UNROLLED
        for (unsigned i = 0; i < 16; i++)
            x[i] = words[i];
        double_rounds(x);
        CB_UNROLLED
        for (unsigned i = 0; i < 16; i++)
            cb_xor32_aligned(out + 4 * i, in + 4 * i, x[i] + words[i]);
    }
}

#else

/* Sections 8 and 9. The constants spell "expand 32-byte k" or "expand 16-byte k". */
static void current_block(const cb_salsa20_ctx *ctx, uint8_t block[64])
{
    uint32_t x[16];

    cb_store32_le(block, 0x61707865);
    memcpy(block + 4, ctx->key, 16);
    cb_store32_le(block + 20, KEY_BYTES == 32 ? 0x3320646e : 0x3120646e);
    memcpy(block + 24, ctx->iv, 8);
    cb_store32_le(block + 32, ctx->counter[0]);
    cb_store32_le(block + 36, ctx->counter[1]);
    cb_store32_le(block + 40, KEY_BYTES == 32 ? 0x79622d32 : 0x79622d36);
    memcpy(block + 44, ctx->key + KEY_BYTES - 16, 16);
    cb_store32_le(block + 60, 0x6b206574);

    for (uint8_t i = 0; i < 16; i++)
        x[i] = cb_load32_le(block + 4 * i);
    double_rounds(x);
    for (uint8_t i = 0; i < 16; i++, block += 4)
        cb_store32_le(block, cb_load32_le(block) + x[i]);
}

static void next_block(void *context, uint8_t *block)
{
    cb_salsa20_ctx *ctx = context;

    if (!++ctx->counter[0])
        ctx->counter[1]++;
    current_block(ctx, block);
}

void cb_salsa20_encrypt(cb_salsa20_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
#ifdef CB_SALSA20_KEYSTREAM_BUFFERED
    uint8_t *block = ctx->block;
#else
    uint8_t block[64];
    if (ctx->left && length)
        current_block(ctx, block);
#endif
    cb_keystream_xor(ctx, next_block, block, 64, &ctx->left, out, in, length);
}

#endif
