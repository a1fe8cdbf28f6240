#include "events.h"

#include <simavr/sim_core.h>

#include "decode.h"
#include "probe.h"
#include "skips.h"

enum { DATA_BASE = 0x800000 };

static void report_access(const avr_t *avr, const instruction *one)
{
    bool reaches_memory = one->cycles > 1; /* IN and OUT do not */
    if (one->operation == OP_LOAD_FLASH)
        probe_load(avr->pc, address_of(avr, one));
    else if (one->operation == OP_LOAD && reaches_memory)
        probe_load(avr->pc, DATA_BASE + address_of(avr, one));
    else if (one->operation == OP_STORE && reaches_memory)
        probe_store(avr->pc, DATA_BASE + address_of(avr, one));
}

void events_step(avr_t *avr)
{
    static avr_flashaddr_t return_address;
    avr_flashaddr_t pc = avr->pc;
    const instruction one = decode(avr, pc);

    if (return_address && pc == return_address) {
        probe_call_ends();
        return_address = 0;
    } else if (!return_address && one.operation == OP_CALL && one.pointer) {
        return_address = pc + 2;
        probe_call_begins(_avr_sp_get(avr));
    }
    if (one.operation >= OP_BRANCH && one.operation <= OP_SKIP_ON_BIT)
        probe_branch(pc);
    report_access(avr, &one);

    avr_cycle_count_t before = avr->cycle;
    skips_step(avr);
    probe_cycles(pc, avr->cycle - before);
    if (stack_pointer_is_whole(&one))
        probe_stack_pointer(pc, _avr_sp_get(avr));
}
