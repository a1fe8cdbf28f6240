/* Trivium as three bit sequences. No term looks back fewer than 66 steps, so each formula of the
 * specification gives a whole lane of steps at once.
 */
#include "blocks.h"

#include <string.h>

#include "common/keystream.h"

#define LANES (128 / CB_LANE_BITS)

/* The lane of a sequence that began `lag` steps ago. */
#define PAST(sequence, lag) WINDOW(sequence, (128 - (lag)) / CB_LANE_BITS, (128 - (lag)) % CB_LANE_BITS)
#define WINDOW(sequence, lane, bit) cb_lane_window(at[lane].sequence, at[(lane) + 1].sequence, bit)

/* Adds a lane to the history that begins `at`, and gives a lane of keystream. */
CB_INLINE cb_lane step(cb_trivium_lanes *at)
{
    const cb_lane u = PAST(a, 66) ^ PAST(a, 93);
    const cb_lane b = u ^ (PAST(a, 91) & PAST(a, 92)) ^ PAST(b, 78);
    const cb_lane w = PAST(c, 66) ^ PAST(c, 111);
    const cb_lane a = w ^ (PAST(c, 109) & PAST(c, 110)) ^ PAST(a, 69);
    const cb_lane v = PAST(b, 69) ^ PAST(b, 84);
    const cb_lane c = v ^ (PAST(b, 82) & PAST(b, 83)) ^ PAST(c, 87);

    at[LANES].a = a;
    at[LANES].b = b;
    at[LANES].c = c;
    return u ^ v ^ w;
}

#if CB_WORD32

/* Nothing reads the oldest lane of a or of b. */
CB_INLINE void copy_history(cb_trivium_lanes *to, const cb_trivium_lanes *from)
{
    to[0].c = from[0].c;
    CB_UNROLLED
    for (unsigned i = 1; i < LANES; i++)
        to[i].a = from[i].a, to[i].b = from[i].b, to[i].c = from[i].c;
}

CB_INLINE void run(cb_trivium_ctx *ctx, int encrypts, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_trivium_lanes history[2 * LANES];

    for (; length; length -= 16) {
        copy_history(history, ctx->history);
        CB_UNROLLED
        for (unsigned i = 0; i < LANES; i++) {
            const cb_lane keystream = step(history + i);

            if (encrypts) {
                cb_xor32_aligned(out, in, keystream);
                out += 4;
                in += 4;
            }
        }
        copy_history(ctx->history, history + LANES);
    }
}

void cb_trivium_warm_up(cb_trivium_ctx *ctx)
{
    run(ctx, 0, NULL, NULL, 16 * WARM_UP_BLOCKS);
}

void cb_trivium_xor_blocks(void *context, uint8_t *out, const uint8_t *in, size_t length)
{
    run(context, 1, out, in, length);
}

#else

CB_NOINLINE void next_block(void *context, uint8_t *block)
{
    cb_trivium_ctx *ctx = context;
    cb_trivium_lanes *at = ctx->history;
    uint8_t count = LANES;

    do {
        CB_KEEP_APART(at);
        cb_lane_store(block, step(at));
        block += CB_LANE_BYTES;
        at++;
        CB_KEEP_APART(count);
    } while (--count);
    memcpy(ctx->history, at, sizeof ctx->history / 2);
}

void cb_trivium_iv_setup(cb_trivium_ctx *ctx, const uint8_t *iv)
{
    /* The key and the IV end at the latest step. */
    uint8_t a[16] = {0}, b[16] = {0};
    memcpy(a + sizeof a - sizeof ctx->key, ctx->key, sizeof ctx->key);
    memcpy(b + sizeof b - ctx->iv_length, iv, ctx->iv_length);

    for (uint8_t i = 0; i < LANES; i++) {
        ctx->history[i].a = cb_lane_load(a + i * CB_LANE_BYTES);
        ctx->history[i].b = cb_lane_load(b + i * CB_LANE_BYTES);
        ctx->history[i].c = 0;
    }
    ctx->history[(128 - 111) / CB_LANE_BITS].c = (cb_lane)7 << (128 - 111) % CB_LANE_BITS;

    for (uint8_t i = 0; i < WARM_UP_BLOCKS; i++)
        next_block(ctx, ctx->block);
    ctx->left = 0;
}

void cb_trivium_encrypt(cb_trivium_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, sizeof ctx->block, &ctx->left, out, in, length);
}

#endif
