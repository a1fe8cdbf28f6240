/* ARMv5TE Linux. One program serves real boards, timed by their wall clock, and the emulator, which starts it
 * with the argument --model and counts for it.
 */
#include <string.h>

#include "batch.h"
#include "calls.h"
#include "linux.h"
#include "stack.h"

bool cb_modelled;

static struct {
    cb_entry entry;
    uint64_t least;
    cb_cost *cost;
} batch;

/* It steps by a microsecond where the kernel interpolates its tick, as on the PXA255; else by a tick. */
uint64_t cb_now(void)
{
    linux_time time;
    linux_gettimeofday(&time, NULL);
    return time.seconds * UINT64_C(1000000000) + time.microseconds * UINT64_C(1000);
}

static void run_batch(void)
{
    cb_time_batch(batch.entry, batch.least, batch.cost);
}

static uint64_t excess(uint64_t count, uint64_t baseline)
{
    return count > baseline ? count - baseline : 0;
}

void cb_platform_time(cb_entry entry, cb_cost *cost)
{
    if (cb_modelled) {
        cb_counts baseline, counts;
        cb_call_under_model(cb_empty_entry, cb_stack_top, &baseline);
        cb_call_under_model(entry, cb_stack_top, &counts);
        cost->ticks = excess(counts.cycles, baseline.cycles);
        cost->instructions = excess(counts.instructions, baseline.instructions);
    } else {
        batch.entry = entry;
        batch.cost = cost;
        cb_call_on_stack(run_batch, cb_stack_top);
    }
}

int main(int argc, char **argv)
{
    static const char flag[] = "--model";
    static const char complaint[] = "fault: the kernel refused a stack or a signal handler\n";

    cb_modelled = argc > 1 && memcmp(argv[1], flag, sizeof flag) == 0;
    if (!cb_modelled)
        batch.least = cb_least_batch();
    if (!cb_stack_setup()) {
        linux_write(2, complaint, sizeof complaint - 1);
        return 1;
    }
    cb_serve(false);
}
