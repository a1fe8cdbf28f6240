/* F-FCSR-H, first version. Bits only travel downwards, so the lowest lane alone tells the feedback of the
 * next four clocks. Each lane is then loaded once and clocked four times, from the top lane down.
 */
#include "f_fcsr_h.h"

#include <string.h>

#include "common/keystream.h"
#include "common/rom.h"

#define LANES (160 / CB_LANE_BITS)
#define CLOCKS 4

#if CB_LANE_BITS == 8
#define WORD(w) (uint8_t)(w), (uint8_t)((w) >> 8), (uint8_t)((w) >> 16), (uint8_t)((w) >> 24)
#else
#define WORD(w) w
#endif

/* D, lowest word first: the feedback pattern and the filter. */
static const cb_lane taps[LANES] CB_ROM = {WORD(0x3dd4254e), WORD(0xaf46d590), WORD(0x8623dc8a),
                                           WORD(0x26619fc5), WORD(0xae985dff)};

/* What the lanes hand down to each other for one clock. */
typedef struct {
    cb_lane feedback; /* all ones or 0 */
    cb_lane above;    /* the lane above, before this clock */
    cb_lane filtered; /* the sum of the filtered lanes above, after it */
} clock_state;

CB_INLINE void clock_lane(cb_f_fcsr_h_lanes *cells, cb_lane d, clock_state *clock)
{
    cb_lane sum = cb_lane_window(cells->main, clock->above, 1) ^ cells->carry;
    const cb_lane fed = d & clock->feedback;

    clock->above = cells->main;
    CB_KEEP_APART(sum);
    cells->main = sum ^ fed;
    cells->carry = ((cells->carry ^ fed) | sum) ^ cells->main; /* the majority of the three */
    CB_KEEP_APART(cells->main);
    CB_KEEP_APART(cells->carry);
    clock->filtered ^= cells->main & d;
}

/* Clocks a copy of the lowest lane, whose upper bits go wrong too late to matter. */
CB_INLINE clock_state look_ahead(cb_f_fcsr_h_lanes *lowest)
{
    const clock_state clock = {cb_lane_mask(lowest->main, 0), 0, 0};
    clock_state scratch = clock;

    clock_lane(lowest, cb_lane_rom(taps), &scratch);
    return clock;
}

CB_INLINE uint8_t fold(cb_lane lane)
{
#if CB_LANE_BITS == 32
    lane ^= lane >> 16;
    lane ^= lane >> 8;
#endif
    return (uint8_t)lane;
}

CB_INLINE void four_clocks(cb_f_fcsr_h_ctx *ctx, uint8_t *block, int filtering)
{
    cb_f_fcsr_h_lanes lowest = ctx->cells[0];
    clock_state first = look_ahead(&lowest), second = look_ahead(&lowest);
    clock_state third = look_ahead(&lowest), fourth = look_ahead(&lowest);
    cb_f_fcsr_h_lanes *at = ctx->cells + LANES;
    const cb_lane *tap = taps + LANES;
    uint8_t count = LANES;

    CB_UNROLLED
    do {
        at--;
        tap--;
        CB_KEEP_APART(at);
        const cb_lane d = cb_lane_rom(tap);
        cb_f_fcsr_h_lanes cells = {at->main, at->carry};

        clock_lane(&cells, d, &first);
        clock_lane(&cells, d, &second);
        clock_lane(&cells, d, &third);
        clock_lane(&cells, d, &fourth);
        at->main = cells.main;
        at->carry = cells.carry;
        CB_KEEP_APART(count);
    } while (--count);

    if (filtering) {
        block[0] = fold(first.filtered);
        block[1] = fold(second.filtered);
        block[2] = fold(third.filtered);
        block[3] = fold(fourth.filtered);
    }
}

CB_NOINLINE void next_block(void *ctx, uint8_t *block)
{
    four_clocks(ctx, block, 1);
}

void cb_f_fcsr_h_key_setup(cb_f_fcsr_h_ctx *ctx, const uint8_t key[10], size_t iv_length)
{
    (void)iv_length;
    memcpy(ctx->key, key, sizeof ctx->key);
}

void cb_f_fcsr_h_iv_setup(cb_f_fcsr_h_ctx *ctx, const uint8_t iv[10])
{
    uint8_t start[20];

    for (uint8_t i = 0; i < 10; i++) {
        start[9 - i] = ctx->key[i];
        start[19 - i] = iv[i];
    }
    for (uint8_t i = 0; i < LANES; i++) {
        ctx->cells[i].main = cb_lane_load(start + i * CB_LANE_BYTES);
        ctx->cells[i].carry = 0;
    }
    for (uint8_t i = 0; i < 160 / CLOCKS; i++)
        four_clocks(ctx, ctx->block, 0);
    ctx->left = 0;
}

void cb_f_fcsr_h_encrypt(cb_f_fcsr_h_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, CLOCKS, &ctx->left, out, in, length);
}
