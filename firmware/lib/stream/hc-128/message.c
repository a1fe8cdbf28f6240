/* Everything of HC-128 but its two long loops. Section numbers are those of Wu's "The Stream Cipher HC-128".
 */
#include "steps.h"

#include <string.h>

#include "common/keystream.h"

/* 2.3: updates word `i` of the tables and gives a word of keystream. */
CB_INLINE uint32_t step(uint32_t tables[1024], unsigned i)
{
    uint32_t *own = tables + (i & 512);
    const uint32_t *other = tables + (~i & 512);
    const uint32_t x = own[(i - 3) % 512], y = own[(i - 10) % 512], z = own[(i + 1) % 512];
    const uint32_t index = own[(i - 12) % 512];

    if (own == tables)
        tables[i] += g(1, x, y, z);
    else
        tables[i] += g(0, x, y, z);
    return h(other, index) ^ tables[i];
}

void cb_hc_128_key_setup(cb_hc_128_ctx *ctx, const uint8_t key[16], size_t iv_length)
{
    (void)iv_length;
    for (uint8_t i = 0; i < 4; i++)
        ctx->key[i] = cb_load32_le(key + 4 * i);
}

/* 2.2. The tables are words 256 to 1279 of W; the words before those pass through the same memory. */
void cb_hc_128_iv_setup(cb_hc_128_ctx *ctx, const uint8_t iv[16])
{
    uint32_t *w = ctx->tables;

    for (uint8_t i = 0; i < 4; i++) {
        w[i] = w[i + 4] = ctx->key[i];
        w[i + 8] = w[i + 12] = cb_load32_le(iv + 4 * i);
    }
    cb_hc_128_expand(w, 16, 256);
    memcpy(w, w + 256, 16 * sizeof *w);
    cb_hc_128_expand(w, 272, 1024 - 16);
    for (unsigned i = 0; i < 1024; i++) {
#if CB_WORD32
        if (i % 512 == INNER_FIRST) {
            cb_hc_128_inner_steps(w, i, INNER_END - INNER_FIRST, NULL, NULL);
            i += INNER_END - INNER_FIRST;
        }
#endif
        w[i] = step(w, i);
    }
    ctx->step = 0;
    ctx->left = 0;
}

#if CB_WORD32

static void xor_blocks(void *context, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_hc_128_ctx *ctx = context;
    unsigned i = ctx->step;

    for (size_t words = length / 4; words;) {
        unsigned count = 1;

        if (i % 512 >= INNER_FIRST && i % 512 < INNER_END) {
            count = INNER_END - i % 512 < words ? INNER_END - i % 512 : (unsigned)words;
            cb_hc_128_inner_steps(ctx->tables, i, count, out, in);
        } else {
            cb_xor32_aligned(out, in, step(ctx->tables, i));
        }
        i = (i + count) % 1024;
        out += 4 * count;
        in += 4 * count;
        words -= count;
    }
    ctx->step = (uint16_t)i;
}

void cb_hc_128_encrypt(cb_hc_128_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor_blocks(ctx, xor_blocks, ctx->block, 16, &ctx->left, out, in, length);
}

#else

static void next_block(void *context, uint8_t *block)
{
    cb_hc_128_ctx *ctx = context;
    const unsigned first = ctx->step;

    for (unsigned i = 0; i < 4; i++)
        cb_store32_le(block + 4 * i, step(ctx->tables, first + i));
    ctx->step = (first + 4) % 1024;
}

void cb_hc_128_encrypt(cb_hc_128_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, 16, &ctx->left, out, in, length);
}

#endif
