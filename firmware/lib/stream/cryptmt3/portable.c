/* CryptMT version 3: a starter makes the first 156 quads of a sequence, a linear recurrence makes the
 * rest, and a filter turns each into 8 bytes. A quad is made only when the filter needs it.
 */
#include "cryptmt3.h"

#include <string.h>

#include "common/bytes.h"
#include "common/keystream.h"
#include "common/rotate.h"

#define STARTER CB_CRYPTMT3_STARTER_QUADS
#define RING CB_CRYPTMT3_RING_QUADS

typedef cb_cryptmt3_quad quad;

/* 2xy + x + y */
CB_INLINE uint32_t multiply(uint32_t x, uint32_t y)
{
    return x * (y << 1 | 1) + y;
}

/* Word `i` of a quad, shifted, and word `other`. */
CB_INLINE uint32_t blend(const quad *q, uint8_t i, uint8_t shift, uint8_t other)
{
    return cb_shr32(q->word[i], shift) ^ q->word[other];
}

#if CB_WORD32

/* By single words, which can then stay in registers. */
CB_INLINE void copy(quad *to, const quad *from)
{
    const uint32_t a = from->word[0], b = from->word[1], c = from->word[2], d = from->word[3];

    to->word[0] = a, to->word[1] = b, to->word[2] = c, to->word[3] = d;
}

CB_INLINE void starter_step(cb_cryptmt3_ctx *ctx)
{
    static const uint8_t partner[4] = {3, 2, 0, 1};
    const unsigned position = ctx->starter_position;
    quad *oldest = &ctx->starter[position], x, r;
    const quad *other = position < 2 ? oldest + (STARTER - 2) : oldest - 2;

    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        x.word[i] = oldest->word[i] + other->word[i];
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++) {
        ctx->accumulator.word[i] = multiply(ctx->accumulator.word[i], blend(&ctx->r, i, 11, partner[i]));
        r.word[i] = blend(&x, i, 13, (i + 3) % 4) - ctx->accumulator.word[i];
    }
    copy(oldest, &r);
    copy(&ctx->r, &r);
    copy(&ctx->x, &x);
    ctx->starter_position = (uint8_t)(position == STARTER - 1 ? 0 : position + 1);
}

#else

CB_INLINE void copy(quad *to, const quad *from)
{
    *to = *from;
}

CB_NOINLINE void add(quad *sum, const quad *a, const quad *b)
{
    sum->word[0] = a->word[0] + b->word[0];
    sum->word[1] = a->word[1] + b->word[1];
    sum->word[2] = a->word[2] + b->word[2];
    sum->word[3] = a->word[3] + b->word[3];
}

CB_INLINE void accumulate(cb_cryptmt3_ctx *ctx, uint8_t i, uint8_t other)
{
    CB_KEEP_APART(ctx);
    const uint32_t blended = blend(&ctx->r, i, 11, other);
    ctx->accumulator.word[i] = multiply(ctx->accumulator.word[i], blended);
}

CB_INLINE void renew(cb_cryptmt3_ctx *ctx, uint8_t i, uint8_t other)
{
    ctx->r.word[i] = blend(&ctx->x, i, 13, other) - ctx->accumulator.word[i];
}

CB_NOINLINE void stir(cb_cryptmt3_ctx *ctx)
{
    accumulate(ctx, 0, 3);
    accumulate(ctx, 1, 2);
    accumulate(ctx, 2, 0);
    accumulate(ctx, 3, 1);
    renew(ctx, 0, 3);
    renew(ctx, 1, 0);
    renew(ctx, 2, 1);
    renew(ctx, 3, 2);
}

CB_NOINLINE void starter_step(cb_cryptmt3_ctx *ctx)
{
    const uint8_t position = ctx->starter_position;
    quad *oldest = &ctx->starter[position];

    ctx->starter_position = position == STARTER - 1 ? 0 : position + 1;
    add(&ctx->x, oldest, position < 2 ? oldest + (STARTER - 2) : oldest - 2);
    stir(ctx);
    *oldest = ctx->r;
}

#endif

/* The low word of a 64-bit number shifted right by 3. */
CB_INLINE uint32_t wide(uint32_t low, uint32_t high)
{
    return cb_shr32(low, 3) | cb_shl32(high, 29);
}

CB_NOINLINE void recurrence_step(cb_cryptmt3_ctx *ctx)
{
    const uint8_t position = ctx->ring_position;
    const uint32_t *a = ctx->ring[position].word;
    const uint32_t *b = ctx->ring[position < 48 ? position + (RING - 48) : position - 48].word;
    uint32_t *x = ctx->x.word;

    x[0] = (x[0] & 0xffdfafdf) ^ a[1] ^ b[1] ^ wide(b[0], b[1]);
    x[1] = (x[1] & 0xf5dabfff) ^ a[2] ^ b[3] ^ cb_shr32(b[1], 3);
    x[2] = (x[2] & 0xffdbffff) ^ a[3] ^ b[0] ^ wide(b[2], b[3]);
    x[3] = (x[3] & 0xef7bffff) ^ a[0] ^ b[2] ^ cb_shr32(b[3], 3);
}

CB_STAGE void next_quad(cb_cryptmt3_ctx *ctx)
{
    if (ctx->ring_position == RING) {
        ctx->ring_position = 0;
        if (ctx->starting) {
            /* X[156] comes from an altered X[0], and the filter never sees it. */
            ctx->starting = 0;
            ctx->ring[0].word[3] = 0x4d734e48;
            recurrence_step(ctx);
            copy(&ctx->ring[ctx->ring_position++], &ctx->x);
        }
    }
    if (ctx->starting)
        starter_step(ctx);
    else
        recurrence_step(ctx);
    copy(&ctx->ring[ctx->ring_position++], &ctx->x);
}

#if CB_WORD32

/* Two quads give the lower and the upper halves of four words. */
static void next_block(void *context, uint8_t *block)
{
    cb_cryptmt3_ctx *ctx = context;
    uint32_t lower[4];

    CB_UNROLLED
    for (unsigned half = 0; half < 2; half++) {
        quad before;

        next_quad(ctx);
        copy(&before, &ctx->memory);
        CB_UNROLLED
        for (unsigned i = 0; i < 4; i++) {
            const uint32_t word = multiply(ctx->x.word[i], before.word[i] ^ before.word[(i + 1) % 4] >> 1);

            ctx->memory.word[i] = word;
            if (half)
                cb_store32_aligned(block + 4 * i, lower[i] >> 16 | ((word ^ word << 16) & 0xffff0000));
            else
                lower[i] = word ^ word << 16;
        }
    }
}

#else

CB_INLINE void filter_word(cb_cryptmt3_ctx *ctx, uint8_t i, uint32_t neighbour)
{
    CB_KEEP_APART(ctx);
    ctx->memory.word[i] = multiply(ctx->x.word[i], ctx->memory.word[i] ^ neighbour >> 1);
}

CB_NOINLINE void filter(cb_cryptmt3_ctx *ctx)
{
    const uint32_t first = ctx->memory.word[0];

    filter_word(ctx, 0, ctx->memory.word[1]);
    filter_word(ctx, 1, ctx->memory.word[2]);
    filter_word(ctx, 2, ctx->memory.word[3]);
    filter_word(ctx, 3, first);
}

/* Fills two bytes in every four. */
CB_NOINLINE void fold(uint8_t *out, const uint32_t *memory)
{
    for (uint8_t count = 4; count; count--, out += 4) {
        const uint32_t word = *memory++;
        cb_store16_le(out, (uint16_t)word ^ (uint16_t)(word >> 16));
    }
}

static void next_block(void *context, uint8_t *block)
{
    cb_cryptmt3_ctx *ctx = context;

    for (uint8_t half = 0; half < 4; half += 2) {
        next_quad(ctx);
        filter(ctx);
        fold(block + half, ctx->memory.word);
    }
}

#endif

CB_INLINE void load_quad(quad *q, const uint8_t *bytes)
{
    cb_load32_many(q->word, bytes, 4);
}

void cb_cryptmt3_key_setup(cb_cryptmt3_ctx *ctx, const uint8_t key[CB_CRYPTMT3_KEY_BITS / 8],
                           size_t iv_length)
{
    (void)iv_length;
    memcpy(ctx->key, key, sizeof ctx->key);
}

void cb_cryptmt3_iv_setup(cb_cryptmt3_ctx *ctx, const uint8_t iv[16])
{
    quad *last = &ctx->starter[STARTER - 1];

    load_quad(ctx->starter, iv);
    for (uint8_t i = 1; i < STARTER / 2; i++)
        load_quad(&ctx->starter[i], ctx->key + 16 * (i - 1));
    memcpy(&ctx->starter[STARTER / 2], ctx->starter, sizeof ctx->starter / 2);
    last->word[0] += 314159;
    last->word[1] += 265358;
    last->word[2] += 979323;
    last->word[3] += 846264;
    ctx->r = *last;
    for (uint8_t i = 0; i < 4; i++)
        ctx->accumulator.word[i] = ctx->starter[0].word[i] | 1;

    ctx->starter_position = 0;
    for (uint8_t i = 0; i < STARTER + 2; i++)
        starter_step(ctx);
    ctx->memory = ctx->r;
    ctx->ring_position = 0;
    ctx->starting = 1;
    ctx->left = 0;
}

void cb_cryptmt3_encrypt(cb_cryptmt3_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, sizeof ctx->block, &ctx->left, out, in, length);
}
