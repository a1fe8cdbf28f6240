#include "board.h"

#include "core.h"
#include "probe.h"
#include "uart.h"

enum { SLICE_CYCLES = 200000 };

static bool locked_up;

void board_reset(void)
{
    core_reset();
    locked_up = false;
}

bool board_is_idle(void)
{
    return locked_up || uart_is_waiting();
}

void board_run(void)
{
    const fault *taken = board_is_idle() ? NULL : core_run(SLICE_CYCLES);
    if (!taken)
        return;
    locked_up = !core_take_fault(taken);
    if (!locked_up)
        probe_code_fault(taken->pc, true, taken->text);
}
