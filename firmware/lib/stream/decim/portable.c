/* DECIM v2. The register and the filter do eight clocks at once, or 32 on a 32-bit CPU once they are warm.
 * The decimator does four by one look-up.
 */
#include "decim.h"

#include <string.h>

#include "common/lanes.h"
#include "tables.h"

#define REGISTER_BYTES 24
#define RUN_BYTES 16
#define GROUPS (2 * RUN_BYTES)
#define QUEUE_BITS 32
#define RING(position) ((position)&63)

/* Cell `i` at eight clocks in a row. */
#define X(i) cb_byte_window(at[(i) / 8], at[(i) / 8 + 1], (i) % 8)

/* Eight counters side by side, each modulo 4. */
typedef struct {
    uint8_t ones, twos;
} counters;

/* All ones where the three are not equal: the XOR of the two bits of their sum. */
CB_INLINE uint8_t unequal(uint8_t a, uint8_t b, uint8_t c)
{
    return (a ^ b) | (a ^ c);
}

CB_INLINE void count_two(counters *count, uint8_t a, uint8_t b)
{
    const uint8_t both_bits = unequal(count->ones, a, b);

    count->ones ^= a ^ b;
    count->twos ^= both_bits ^ count->ones;
    CB_KEEP_APART(count->ones);
    CB_KEEP_APART(count->twos);
}

/* These two leave out cells 186, 187 and 191, which within eight clocks hold bits that are not yet made. */
CB_INLINE counters count_early_taps(const uint8_t *at)
{
    counters count = {X(13), 0};

    count_two(&count, X(28), X(45));
    count_two(&count, X(54), X(65));
    count_two(&count, X(104), X(111));
    count_two(&count, X(144), X(162));
    count_two(&count, X(172), X(178));
    return count;
}

CB_INLINE uint8_t early_feedback(const uint8_t *at)
{
    /* Taps with the same place in their bytes share one shift. */
    const uint8_t at3 = cb_byte_window(at[0] ^ at[14], at[1] ^ at[15], 3);               /* 3, 115 */
    const uint8_t at4 = cb_byte_window(at[0] ^ at[4] ^ at[7], at[1] ^ at[5] ^ at[8], 4); /* 4, 36, 60 */
    const uint8_t at5 = cb_byte_window(at[4] ^ at[7], at[5] ^ at[8], 5);                 /* 37, 61 */
    const uint8_t at2 = cb_byte_window(at[12] ^ at[18], at[13] ^ at[19], 2);             /* 98, 146 */
    const uint8_t at7 = cb_byte_window(at[2] ^ at[21], at[3] ^ at[22], 7);               /* 23, 175 */

    return X(0) ^ at2 ^ at3 ^ at4 ^ at5 ^ at7 ^ X(176);
}

CB_NOINLINE void warm_up_run(uint8_t *history)
{
    uint8_t *at = history;

    for (uint8_t bytes = RUN_BYTES; bytes; bytes--, at++) {
        CB_KEEP_APART(at);
        counters count = count_early_taps(at);
        uint8_t known = early_feedback(at) ^ count.twos;
        uint8_t top = at[REGISTER_BYTES - 1]; /* cells 184 to 191 */

        CB_UNROLLED
        for (uint8_t clocks = 8; clocks; clocks--) {
            uint8_t cell186 = top >> 2, cell191 = cb_rol8(top, 1);
            CB_KEEP_APART(cell186);
            CB_KEEP_APART(cell191);
            const uint8_t cell187 = cell186 >> 1;

            top = cb_byte_window(top, known ^ cell187 ^ unequal(count.ones, cell186, cell191), 1);
            known >>= 1;
            count.ones >>= 1;
            CB_KEEP_APART(clocks);
        }
        at[REGISTER_BYTES] = top;
    }
    memmove(history, at, REGISTER_BYTES);
}

#if CB_WORD32

/* Cell `i` at 32 clocks in a row. */
#define X32(i) cb_lane_window(x[(i) / 32], x[(i) / 32 + 1], (i) % 32)

CB_INLINE void count_two_words(uint32_t *ones, uint32_t *twos, uint32_t a, uint32_t b)
{
    *twos ^= (a & b) ^ (*ones & (a ^ b));
    *ones ^= a ^ b;
}

/* 32 clocks. Gives the filter's output. */
CB_NOINLINE uint32_t filter_word(uint8_t *history)
{
    uint32_t x[7];

    CB_UNROLLED
    for (unsigned i = 0; i < 6; i++)
        x[i] = cb_load32_aligned(history + 4 * i);
    x[6] = 0;
    uint32_t made = X32(0) ^ X32(3) ^ X32(4) ^ X32(23) ^ X32(36) ^ X32(37) ^ X32(60) ^ X32(61) ^ X32(98) ^
                    X32(115) ^ X32(146) ^ X32(175) ^ X32(176) ^ X32(187);

    /* The last three taps also see what these clocks make, 17, 16 and 5 clocks later. With f as the sum of
     * those shifts, the inverse of 1 + f is (1 + f)(1 + f^2)(1 + f^4).
     */
    made ^= made << 5 ^ made << 16 ^ made << 17;
    made ^= made << 10;
    x[6] = made ^ made << 20;
    CB_UNROLLED
    for (unsigned i = 0; i < 6; i++)
        cb_store32_aligned(history + 4 * i, x[i + 1]);

    uint32_t ones = X32(13), twos = X32(1);
    count_two_words(&ones, &twos, X32(28), X32(45));
    count_two_words(&ones, &twos, X32(54), X32(65));
    count_two_words(&ones, &twos, X32(104), X32(111));
    count_two_words(&ones, &twos, X32(144), X32(162));
    count_two_words(&ones, &twos, X32(172), X32(178));
    count_two_words(&ones, &twos, X32(186), X32(191));
    return ones ^ twos;
}

/* Four running clocks. Gives the decimator's entry. */
CB_INLINE uint32_t decimate(cb_decim_ctx *ctx)
{
    if (!ctx->groups_left) {
        ctx->groups = filter_word(ctx->history);
        ctx->groups_left = 8;
    }
    ctx->decimator = decimated[(ctx->decimator & STATE) | (ctx->groups & 15)];
    ctx->groups >>= 4;
    ctx->groups_left--;
    return ctx->decimator;
}

/* The queue must have room for one bit. A second one that finds none is shifted out. */
CB_INLINE void four_clocks(cb_decim_ctx *ctx)
{
    const uint32_t entry = decimate(ctx), queued = ctx->queued + (entry >> 2 & 3);

    ctx->queue |= (entry & 3) << ctx->queued;
    ctx->queued = queued - (queued > QUEUE_BITS);
}

/* The clocks run one bit ahead, so those of the first bit find the queue full. */
CB_INLINE void fill_queue(cb_decim_ctx *ctx)
{
    ctx->queue = ctx->queued = ctx->groups_left = 0;
    while (ctx->queued < QUEUE_BITS)
        four_clocks(ctx);
    decimate(ctx);
}

CB_INLINE uint8_t next_byte(cb_decim_ctx *ctx)
{
    uint32_t bits = 0;

    CB_UNROLLED
    for (unsigned count = 8; count; count--) {
        bits = bits >> 1 | ctx->queue << 31;
        ctx->queue >>= 1;
        ctx->queued--;
        /* The specification leaves an empty queue open. It comes about once in 2^89 bits. */
        do
            four_clocks(ctx);
        while (!ctx->queued);
    }
    return (uint8_t)(bits >> 24);
}

#else

CB_NOINLINE void filter_run(uint8_t *history, uint8_t *groups)
{
    uint8_t *at = history;

    for (uint8_t bytes = RUN_BYTES; bytes; bytes--, at++) {
        CB_KEEP_APART(at);
        /* In the last three clocks, cell 187 holds what the first three made. */
        uint8_t made = early_feedback(at) ^ at[187 / 8] >> 187 % 8;
        CB_KEEP_APART(made);
        at[REGISTER_BYTES] = made ^ (uint8_t)(made << 5);

        const counters count = count_early_taps(at);
        uint8_t y = count.twos ^ unequal(count.ones, X(186), X(191)) ^ X(1);
        CB_KEEP_APART(y);
        *groups++ = y & 15;
        *groups++ = y >> 4;
    }
    memmove(history, at, REGISTER_BYTES);
}

/* Four running clocks. Both places behind the queue are written, and count only if they were offered and
 * there is room.
 */
CB_INLINE void four_clocks(cb_decim_ctx *ctx)
{
    if (ctx->next_group == GROUPS) {
        filter_run(ctx->history, ctx->groups);
        ctx->next_group = 0;
    }
    const uint8_t index = (ctx->decimator & STATE) | ctx->groups[ctx->next_group++];
    const uint8_t entry = cb_rom8(&decimated[index]);
    const uint8_t tail = ctx->head + ctx->queued;
    uint8_t queued = ctx->queued + (entry >> 2 & 3);

    ctx->decimator = entry;
    ctx->queue[RING(tail)] = entry;
    ctx->queue[RING(tail + 1)] = entry >> 1;
    ctx->queued = queued < QUEUE_BITS ? queued : QUEUE_BITS;
}

CB_NOINLINE uint8_t next_byte(cb_decim_ctx *ctx)
{
    uint8_t byte = 0;

    for (uint8_t count = 8; count; count--) {
        /* The specification leaves an empty queue open. It comes about once in 2^89 bits. */
        do
            four_clocks(ctx);
        while (!ctx->queued);
        ctx->queued--;
        byte = cb_byte_window(byte, ctx->queue[RING(ctx->head++)], 1);
    }
    return byte;
}

CB_INLINE void fill_queue(cb_decim_ctx *ctx)
{
    ctx->head = ctx->queued = 0;
    ctx->next_group = GROUPS;
    while (ctx->queued < QUEUE_BITS)
        four_clocks(ctx);
}

#endif

void cb_decim_key_setup(cb_decim_ctx *ctx, const uint8_t key[10], size_t iv_length)
{
    memcpy(ctx->key, key, sizeof ctx->key);
    ctx->iv_length = (uint8_t)iv_length;
}

void cb_decim_iv_setup(cb_decim_ctx *ctx, const uint8_t *iv)
{
    uint8_t v[8] = {0}, *x = ctx->history;

    memcpy(v, iv, ctx->iv_length);
    memcpy(x, ctx->key, 10);
    cb_xor(x + 10, ctx->key, v, 8);
    for (uint8_t i = 0; i < 2; i++)
        x[18 + i] = ctx->key[8 + i] ^ v[i] ^ v[i + 2] ^ v[i + 4] ^ v[i + 6];
    for (uint8_t i = 0; i < 4; i++)
        x[20 + i] = v[i] ^ v[i + 4] ^ 0xff;

    for (uint8_t i = 0; i < 768 / 8 / RUN_BYTES; i++)
        warm_up_run(x);

    ctx->decimator = IDLE;
    fill_queue(ctx);
}

void cb_decim_encrypt(cb_decim_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    while (length--)
        *out++ = *in++ ^ next_byte(ctx);
}
