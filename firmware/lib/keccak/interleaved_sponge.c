/* The sponge for arm.S, whose state stays interleaved. Only the lanes that go in or out are converted. */
#include "sponge.h"

#include <string.h>

#include "interleave.h"

enum { LANE = 8 };

/* Its own name keeps a linker from pairing one sponge with the permutation of the other. */
void cb_keccak_permute_interleaved(cb_keccak_state *state);

/* Both take `count` lanes, which is at least 1, from lane `first` on. */
#if defined(__thumb__) && !defined(__thumb2__)

static void cb_keccak_add_lanes(cb_keccak_state *state, size_t first, const uint8_t *in, size_t count)
{
    for (uint32_t *lane = state->words + 2 * first; count; count--, lane += 2, in += LANE) {
        uint32_t pair[2];
        cb_keccak_interleave(pair, in);
        lane[0] ^= pair[0];
        lane[1] ^= pair[1];
    }
}

static void cb_keccak_get_lanes(const cb_keccak_state *state, size_t first, uint8_t *out, size_t count)
{
    for (const uint32_t *lane = state->words + 2 * first; count; count--, lane += 2, out += LANE)
        cb_keccak_deinterleave(out, lane);
}

#else

void cb_keccak_add_lanes(cb_keccak_state *state, size_t first, const uint8_t *in, size_t count);
void cb_keccak_get_lanes(const cb_keccak_state *state, size_t first, uint8_t *out, size_t count);

#endif

typedef union {
    uint32_t words[2];
    uint8_t bytes[LANE];
} one_lane;

void cb_sponge_init(cb_sponge *sponge, uint8_t rate, uint8_t suffix)
{
    for (uint64_t *row = sponge->state.lanes; row != sponge->state.lanes + 25; row += 5)
        row[0] = row[1] = row[2] = row[3] = row[4] = 0;
    sponge->rate = rate;
    sponge->used = 0;
    sponge->suffix = suffix;
}

/* The bytes to take next: whole lanes, or fewer than 8 within one lane. */
CB_INLINE size_t next_count(const cb_sponge *sponge, size_t length)
{
    const size_t skipped = sponge->used % LANE;
    const size_t room = skipped ? LANE - skipped : (size_t)(sponge->rate - sponge->used);
    const size_t count = length < room ? length : room;
    return count < LANE ? count : count - count % LANE;
}

CB_INLINE void permute_if_used_up(cb_sponge *sponge)
{
    if (sponge->used == sponge->rate) {
        cb_keccak_permute_interleaved(&sponge->state);
        sponge->used = 0;
    }
}

CB_NOINLINE void add_within_lane(cb_keccak_state *state, size_t offset, const uint8_t *in, size_t count)
{
    one_lane lane = {{0, 0}};

    for (uint8_t *to = lane.bytes + offset % LANE; count; count--)
        *to++ = *in++;
    cb_keccak_add_lanes(state, offset / LANE, lane.bytes, 1);
}

CB_NOINLINE void get_within_lane(const cb_keccak_state *state, size_t offset, uint8_t *out, size_t count)
{
    one_lane lane;

    cb_keccak_get_lanes(state, offset / LANE, lane.bytes, 1);
    memcpy(out, lane.bytes + offset % LANE, count);
}

void cb_sponge_absorb(cb_sponge *sponge, const uint8_t *in, size_t length)
{
    while (length) {
        const size_t count = next_count(sponge, length);

        if (count < LANE)
            add_within_lane(&sponge->state, sponge->used, in, count);
        else
            cb_keccak_add_lanes(&sponge->state, sponge->used / LANE, in, count / LANE);
        in += count;
        length -= count;
        sponge->used += count;
        permute_if_used_up(sponge);
    }
}

void cb_sponge_squeeze(cb_sponge *sponge, uint8_t *out, size_t length)
{
    if (sponge->suffix) { /* FIPS 202, B.2 */
        static const one_lane last_bit = {.bytes = {[LANE - 1] = 0x80}};

        add_within_lane(&sponge->state, sponge->used, &sponge->suffix, 1);
        cb_keccak_add_lanes(&sponge->state, sponge->rate / LANE - 1, last_bit.bytes, 1);
        sponge->suffix = 0;
        sponge->used = sponge->rate;
    }
    while (length) {
        permute_if_used_up(sponge);
        const size_t count = next_count(sponge, length);
        if (count < LANE)
            get_within_lane(&sponge->state, sponge->used, out, count);
        else
            cb_keccak_get_lanes(&sponge->state, sponge->used / LANE, out, count / LANE);
        out += count;
        length -= count;
        sponge->used += count;
    }
}
