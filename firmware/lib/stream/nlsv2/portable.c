/* NLSv2's keystream. The 17-word register slides along a window, and is moved back only at its end. */
#include "nlsv2.h"

#include <string.h>

#include "common/bytes.h"
#include "common/keystream.h"
#include "common/rotate.h"
#include "tables.h"

#define WORDS 17
#define FIRST_KONST 0x6996c53a

CB_INLINE uint32_t *current(cb_nlsv2_ctx *ctx)
{
    return ctx->window + ctx->position;
}

CB_INLINE uint32_t tap(const uint32_t *r, uint32_t konst)
{
    uint32_t sum = r[0] + r[16];

    CB_KEEP_APART(sum);
    sum ^= r[1] + r[13];
    CB_KEEP_APART(sum);
    return sum ^ (r[6] + konst);
}

CB_NOINLINE void slide_back(cb_nlsv2_ctx *ctx)
{
#if CB_WORD32
    const uint32_t *from = current(ctx);

    CB_UNROLLED
    for (unsigned i = 0; i < WORDS; i++)
        ctx->window[i] = from[i];
#else
    memmove(ctx->window, ctx->window + CB_NLSV2_SLACK, WORDS * sizeof *ctx->window);
#endif
    ctx->position = 0;
}

/* The word that follows the register at `r`. */
CB_INLINE uint32_t feedback(const uint32_t *r, const uint32_t *konst)
{
    uint32_t word = cb_rol32(r[0], 19);
    word += cb_rol32(r[15], 9);
    word += *konst;
    CB_KEEP_APART(word);
    word ^= cb_rom32(&sbox[(uint8_t)(word >> 24)]);
    return word ^ r[4];
}

/* Advances the register `count` times. Each tap goes to `out` or, if that is NULL, back into word 4. */
CB_NOINLINE void run(cb_nlsv2_ctx *ctx, uint8_t *out, uint8_t count)
{
    do {
        if (ctx->position == CB_NLSV2_SLACK)
            slide_back(ctx);
        uint32_t *r = current(ctx);
        ctx->position++;
        CB_KEEP_APART(r);

        uint32_t word = feedback(r, &ctx->konst);
        r++;
        CB_KEEP_APART(r);
        r[16] = word;

        word = tap(r, ctx->konst);
        if (out) {
            cb_store32_aligned(out, word);
            out += 4;
        } else {
            r[4] ^= word;
        }
    } while (--count);
}

/* The same four times. A 32-bit CPU makes room once, and shares the loads. */
CB_INLINE void run_four(cb_nlsv2_ctx *ctx, uint8_t *out)
{
#if CB_WORD32
    const uint32_t konst = ctx->konst;
    uint32_t taps[4];

    if (ctx->position > CB_NLSV2_SLACK - 4)
        slide_back(ctx);
    uint32_t *r = current(ctx);
    ctx->position += 4;
    CB_UNROLLED
    for (unsigned i = 0; i < 4; i++, r++) {
        r[WORDS] = feedback(r, &konst);
        taps[i] = tap(r + 1, konst);
        if (!out)
            r[1 + 4] ^= taps[i];
    }
    CB_UNROLLED
    for (unsigned i = 0; i < 4; i++)
        if (out)
            cb_store32_aligned(out + 4 * i, taps[i]);
#else
    run(ctx, out, 4);
#endif
}

/* `length` is a multiple of 4. */
static void absorb(cb_nlsv2_ctx *ctx, const uint8_t *bytes, uint8_t length)
{
    ctx->position = 0;
    ctx->konst = FIRST_KONST;
    for (uint8_t i = 0; i < length; i += 4) {
        current(ctx)[15] += cb_load32_le(bytes + i);
        run(ctx, NULL, 1);
    }
    current(ctx)[15] += length;
    for (uint8_t fours = CB_WORD32 ? WORDS / 4 : 0; fours; fours--)
        run_four(ctx, NULL);
    run(ctx, NULL, CB_WORD32 ? WORDS % 4 : WORDS);
    run(ctx, ctx->block, 1);
    ctx->konst = cb_load32_aligned(ctx->block);
}

/* Every 65,536 words the counter enters the register and Konst is made anew. */
CB_NOINLINE void restart(cb_nlsv2_ctx *ctx)
{
    run(ctx, ctx->block, 1);
    uint32_t *r = current(ctx);
    r[2] += ctx->restarts + (ctx->restarts << 16);
    ctx->konst = tap(r, ctx->konst);
}

static void next_block(void *context, uint8_t *block)
{
    cb_nlsv2_ctx *ctx = context;

    if (!ctx->words && ctx->restarts)
        restart(ctx);
    run_four(ctx, block);
    ctx->words += sizeof ctx->block / 4;
    if (!ctx->words)
        ctx->restarts++;
}

void cb_nlsv2_key_setup(cb_nlsv2_ctx *ctx, const uint8_t key[16], size_t iv_length)
{
    uint16_t previous = 0, fibonacci = 1;

    CB_UNROLLED
    for (uint8_t i = 0; i < WORDS; i++) {
        ctx->window[i] = fibonacci;
        fibonacci += previous;
        previous = fibonacci - previous;
    }
    absorb(ctx, key, 16);
    memcpy(ctx->keyed, current(ctx), sizeof ctx->keyed);
    ctx->iv_length = (uint8_t)iv_length;
}

void cb_nlsv2_iv_setup(cb_nlsv2_ctx *ctx, const uint8_t *iv)
{
    memcpy(ctx->window, ctx->keyed, sizeof ctx->keyed);
    absorb(ctx, iv, ctx->iv_length);
    ctx->restarts = 0;
    ctx->words = 0;
    ctx->left = 0;
}

void cb_nlsv2_encrypt(cb_nlsv2_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, sizeof ctx->block, &ctx->left, out, in, length);
}
