#include "model.h"

#include "fault.h"
#include "probe.h"
#include "registers.h"
#include "timing.h"

enum { STRONGLY_NOT_TAKEN, WEAKLY_NOT_TAKEN, WEAKLY_TAKEN, STRONGLY_TAKEN };

/* One for each word of code. Branches never share a history, so where the linker put them doesn't matter. */
typedef struct {
    stretch from_here; /* no words until it has first been entered */
    uint32_t epoch;    /* the branch is in the predictor if this is the current one */
    uint8_t history;
} site;

static image program;
static site *sites;
static counts total;
static uint32_t epoch = 1;

static stretch running;
static uint32_t running_end, block_end;

static void charge(uint64_t cycles)
{
    total.cycles += cycles;
    probe_cycles(model_place(), cycles);
}

static bool mispredicted(site *branch, bool taken)
{
    if (branch->epoch != epoch) {
        if (taken) {
            branch->epoch = epoch;
            branch->history = WEAKLY_TAKEN;
        }
        return taken;
    }
    bool predicted = branch->history >= WEAKLY_TAKEN;
    if (taken && branch->history < STRONGLY_TAKEN)
        branch->history++;
    if (!taken && branch->history > STRONGLY_NOT_TAKEN)
        branch->history--;
    return predicted != taken;
}

/* Only now is it known which way the last instruction went. */
static void leave_stretch(uc_engine *uc, uint32_t next)
{
    bool taken = running.always || next != running_end;
    if (!running.always && (running.flow == FLOW_PREDICTED || running.flow == FLOW_COMPUTED))
        probe_branch(model_place());
    if (running.flow == FLOW_PREDICTED) {
        if (mispredicted(&sites[(running_end - program.code_start) / 4 - 1], taken))
            charge(running.penalty);
    } else if (running.flow == FLOW_COMPUTED) {
        if (taken)
            charge(running.penalty);
        if (get_register(uc, UC_ARM_REG_CPSR) & CPSR_THUMB)
            fault_raise(uc, GUEST_SIGILL, next, "a jump to Thumb code at 0x%x; only ARM state is supported",
                        next);
    }
}

static void enter_stretch(uc_engine *uc, uint32_t address)
{
    uint32_t index = (address - program.code_start) / 4;
    if (index >= program.code_words || address % 4 != 0) {
        fault_raise(uc, GUEST_SIGSEGV, address, "a jump to 0x%x, where there is no instruction", address);
        model_interrupt();
        return;
    }
    if (sites[index].from_here.words == 0)
        sites[index].from_here = timing_of(&program.code[index], program.code_words - index);
    running = sites[index].from_here;
    running_end = address + 4 * running.words;
    charge(running.cycles);
}

/* Unicorn also cuts blocks at page boundaries. Costing those would tie cycles to the code's address. */
static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
    (void)unused;
    if (address != block_end || address >= running_end) {
        leave_stretch(uc, (uint32_t)address);
        enter_stretch(uc, (uint32_t)address);
    }
    block_end = (uint32_t)address + size;
    total.instructions += size / 4;
}

static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
    (void)size, (void)unused;
    probe_stack_pointer((uint32_t)address, get_register(uc, UC_ARM_REG_SP));
}

static void on_access(uc_engine *uc, uc_mem_type type, uint64_t at, int size, int64_t value, void *unused)
{
    (void)uc, (void)size, (void)value, (void)unused;
    (type == UC_MEM_WRITE ? probe_store : probe_load)(model_place(), (uint32_t)at);
}

void model_attach(uc_engine *uc, const image *loaded)
{
    uc_hook hook;
    program = *loaded;
    sites = allocate(program.code_words, sizeof *sites);
    require(uc_hook_add(uc, &hook, UC_HOOK_BLOCK, on_block, NULL, 1, 0));
    if (probe_wants_events()) {
        require(uc_hook_add(uc, &hook, UC_HOOK_CODE, on_instruction, NULL, 1, 0));
        require(uc_hook_add(uc, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, NULL, 1, 0));
    }
}

void model_reset(void)
{
    total = (counts){0};
    epoch++;
}

counts model_counts(void)
{
    return total;
}

void model_interrupt(void)
{
    running = (stretch){0};
    running_end = 0;
}

uint32_t model_place(void)
{
    return running_end - 4 * running.words;
}
