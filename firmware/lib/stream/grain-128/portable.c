/* Grain-128. No term reads past cell 96, so each formula of the specification gives a whole lane of steps
 * at once.
 */
#include "grain_128.h"

#include <string.h>

#include "common/keystream.h"

#define LANES (128 / CB_LANE_BITS)

/* The lane of a register that begins at `cell`. */
#define L(cell) WINDOW(linear, (cell) / CB_LANE_BITS, (cell) % CB_LANE_BITS)
#define N(cell) WINDOW(nonlinear, (cell) / CB_LANE_BITS, (cell) % CB_LANE_BITS)
#define WINDOW(name, lane, bit) cb_lane_window(at[lane].name, at[(lane) + 1].name, bit)

/* Summing term by term, in the order of the cells, keeps few values alive at a time. */
#define ADD(sum, term)                                                                                       \
    do {                                                                                                     \
        sum ^= (term);                                                                                       \
        CB_KEEP_APART(sum);                                                                                  \
    } while (0)

CB_INLINE void copy_registers(cb_grain_128_lanes *to, const cb_grain_128_lanes *from)
{
    CB_UNROLLED
    for (uint8_t i = 0; i < LANES; i++)
        to[i].linear = from[i].linear, to[i].nonlinear = from[i].nonlinear;
}

/* 128 steps. `warming` is all ones to feed the output back, else 0. A 32-bit CPU moves the cipher's registers
 * through its own, and a small one slides along the history.
 */
CB_NOINLINE void run(cb_grain_128_ctx *ctx, uint8_t *block, cb_lane warming)
{
#if CB_WORD32
    cb_grain_128_lanes copy[LANES + 1], *at = copy;
    copy_registers(at, ctx->history);
#else
    cb_grain_128_lanes *at = ctx->history;
#endif
    uint8_t count = LANES;

    do {
        CB_KEEP_APART(at);
        cb_lane p = L(0), q = L(0) ^ N(0), y = N(2);

        ADD(q, N(11) & N(13));
        ADD(y, N(15));
        ADD(q, N(17) & N(18));
        ADD(q, N(26));
        ADD(q, N(27) & N(59));
        ADD(y, N(36));
        ADD(y, N(45));
        ADD(q, N(40) & N(48));
        ADD(q, N(56));
        ADD(q, N(61) & N(65));
        ADD(q, N(3) & N(67));
        ADD(y, N(64));
        ADD(y, N(73));
        ADD(q, N(68) & N(84));
        ADD(y, N(89));
        ADD(q, N(91));
        ADD(q, N(96));
        ADD(y, N(95) & L(42));
        ADD(y, N(12) & (L(8) ^ (N(95) & L(95))));
        ADD(y, L(93));
        ADD(p, L(96));
        ADD(p, L(81));
        ADD(y, L(60) & L(79));
        ADD(p, L(70));
        ADD(p, L(38));
        ADD(y, L(13) & L(20));
        ADD(p, L(7));

        at[LANES].linear = p ^ (y & warming);
        at[LANES].nonlinear = q ^ (y & warming);
#if CB_WORD32
        cb_store32_aligned(block, y);
        copy_registers(at, at + 1);
#else
        cb_lane_store(block, y);
        at++;
#endif
        block += CB_LANE_BYTES;
        CB_KEEP_APART(count);
    } while (--count);
#if CB_WORD32
    copy_registers(ctx->history, at);
#else
    memcpy(ctx->history, at, sizeof ctx->history / 2);
#endif
}

static void next_block(void *ctx, uint8_t *block)
{
    run(ctx, block, 0);
}

void cb_grain_128_key_setup(cb_grain_128_ctx *ctx, const uint8_t key[16], size_t iv_length)
{
    (void)iv_length;
    cb_copy_words(ctx->key, key, sizeof ctx->key);
}

void cb_grain_128_iv_setup(cb_grain_128_ctx *ctx, const uint8_t iv[12])
{
    const cb_lane ones = (cb_lane)-1;
    cb_grain_128_lanes *at = ctx->history;

    for (uint8_t i = 0; i < 16; i += CB_LANE_BYTES, at++) {
        at->linear = i < 12 ? cb_lane_load(iv + i) : ones;
        at->nonlinear = cb_lane_load(ctx->key + i);
    }
    run(ctx, ctx->block, ones);
    run(ctx, ctx->block, ones);
    ctx->left = 0;
}

void cb_grain_128_encrypt(cb_grain_128_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, sizeof ctx->block, &ctx->left, out, in, length);
}
