#include "batch.h"

#include <string.h>

enum { TRIES = 3, STEPS_PER_BATCH = 1000 };

/* A call this many times as long as the shortest batch is timed just once. */
enum { LONG_CALL = 100 };

/* A step is the least difference that the clock shows, which includes the cost of reading it. */
uint64_t cb_least_batch(void)
{
    uint64_t step = UINT64_MAX;
    for (int i = 0; i < 16; i++) {
        uint64_t before = cb_now(), after;
        do
            after = cb_now();
        while (after == before);
        if (after - before < step)
            step = after - before;
    }
    return STEPS_PER_BATCH * step;
}

static size_t restored_bytes(void)
{
    size_t total = 0;
    for (uint8_t i = 0; i < cb_buffer_count; i++)
        if (cb_buffers[i].restored)
            total += cb_buffers[i].size;
    return total;
}

static void copy_state(uint8_t *saved, bool back)
{
    for (uint8_t i = 0; i < cb_buffer_count; i++) {
        const cb_buffer *buffer = &cb_buffers[i];
        if (buffer->restored) {
            memcpy(back ? buffer->data : saved, back ? saved : buffer->data, buffer->size);
            saved += buffer->size;
        }
    }
}

/* Not inlined, so that the entry and the baseline run in the very same loop. */
static __attribute__((noinline)) uint64_t run_batch(cb_entry entry, uint32_t repeats, uint8_t *saved)
{
    uint64_t start = cb_now();
    while (repeats--) {
        copy_state(saved, true);
        entry();
    }
    return cb_now() - start;
}

/* Other programs only ever add time, so the shortest try is the least disturbed. */
static uint64_t best_batch(cb_entry entry, uint32_t repeats, uint8_t *saved)
{
    uint64_t best = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t elapsed = run_batch(entry, repeats, saved);
        if (elapsed < best)
            best = elapsed;
    }
    return best;
}

void cb_time_batch(cb_entry entry, uint64_t least, cb_cost *cost)
{
    uint8_t saved[restored_bytes() + 1];
    uint32_t repeats = 1;

    copy_state(saved, false);
    uint64_t elapsed = run_batch(entry, 1, saved);
    if (!cb_repeatable) {
        copy_state(saved, false);
        uint64_t baseline = best_batch(cb_empty_entry, 1, saved);
        elapsed = elapsed > baseline ? elapsed - baseline : 0;
    } else if (elapsed < LONG_CALL * least) {
        uint64_t baseline;
        for (;; repeats *= 2) {
            /* The entry goes last, so that its output and state are what the agent reads. */
            baseline = best_batch(cb_empty_entry, repeats, saved);
            elapsed = best_batch(entry, repeats, saved);
            if (elapsed >= least)
                break;
        }
        elapsed = elapsed > baseline ? elapsed - baseline : 0;
    }
    cost->ticks = elapsed;
    cost->repeats = repeats;
}
