/* ChaCha20. Section numbers are those of RFC 8439. */
#include "blocks.h"

#include <string.h>

#include "common/bytes.h"
#include "common/keystream.h"
#include "common/rom.h"
#include "common/rotate.h"

/* "expand 32-byte k" */
static const uint32_t constants[4] CB_ROM = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};

/* 2.1 and 2.2. */
CB_INLINE void quarter_round(uint32_t x[16], uint8_t i, uint8_t j, uint8_t k, uint8_t l)
{
    uint32_t b = x[j];
    uint32_t a = x[i] + b;
    uint32_t d = cb_rol32(x[l] ^ a, 16);
    uint32_t c = x[k] + d;
    b = cb_rol32(b ^ c, 12);
    x[i] = a += b;
    x[l] = d = cb_rol32(d ^ a, 8);
    x[k] = c += d;
    x[j] = cb_rol32(b ^ c, 7);
    CB_FORGET_MEMORY();
}

/* 2.3: columns, then diagonals. */
CB_STAGE void double_rounds(uint32_t x[16])
{
    for (uint8_t count = 10; count; count--) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 1, 5, 9, 13);
        quarter_round(x, 2, 6, 10, 14);
        quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }
}

#if CB_WORD32

CB_INLINE uint32_t input_word(const cb_chacha20_ctx *ctx, unsigned i)
{
    return i < 4 ? constants[i] : ctx->input[i - 4];
}

void cb_chacha20_xor_blocks(void *context, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_chacha20_ctx *ctx = context;

    for (; length; length -= 64, in += 64, out += 64) {
        uint32_t x[16];

        CB_UNROLLED
        for (unsigned i = 0; i < 16; i++)
            x[i] = input_word(ctx, i);
        double_rounds(x);
        CB_UNROLLED
        for (unsigned i = 0; i < 16; i++)
            cb_xor32_aligned(out + 4 * i, in + 4 * i, x[i] + input_word(ctx, i));
        ctx->input[COUNTER]++;
    }
}

#else

static void next_block(void *context, uint8_t *block)
{
    cb_chacha20_ctx *ctx = context;
    uint32_t x[16];

    cb_rom_copy(x, constants, sizeof constants);
    memcpy(x + 4, ctx->input, sizeof ctx->input);
    double_rounds(x);
    for (uint8_t i = 0; i < 4; i++, block += 4)
        cb_store32_le(block, x[i] + cb_rom32(&constants[i]));
    for (uint8_t i = 0; i < 12; i++, block += 4)
        cb_store32_le(block, x[4 + i] + ctx->input[i]);
    ctx->input[COUNTER]++;
}

void cb_chacha20_encrypt(cb_chacha20_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, 64, &ctx->left, out, in, length);
}

#endif
