/* The inspector on a PXA255:  inspect START IMAGE SCRIPT REPORTS
 *
 * The image starts as on a board. At the address START, where it would serve the link, the inspector takes
 * over. It counts instructions for cycles.
 */
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

#include "alignment.h"
#include "linux.h"
#include "registers.h"
#include "secrets.h"
#include "taint.h"
#include "timing.h"
#include "watch.h"

enum { STACK_BOTTOM = 0x60000000, STACK_BYTES = 512 << 10, STACK_TOP = STACK_BOTTOM + STACK_BYTES - 64 };
enum { SP = 13, FIRST_KEPT = 4, START_INSTRUCTIONS = 100000000 };

/* The procedure call standard's. */
static const char *const KEPT_NAMES[] = {"r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", NULL};

static uc_engine *cpu;
static image program;
static uint32_t start; /* calls return here */

static const call *running; /* NULL during start-up */
static uint64_t instructions, limit = START_INSTRUCTIONS;
static uint32_t word_now;
static bool first_access;

void machine_read(uint32_t address, uint8_t *data, uint32_t length)
{
    require(uc_mem_read(cpu, address, data, length));
}

void machine_write(uint32_t address, const uint8_t *data, uint32_t length)
{
    require(uc_mem_write(cpu, address, data, length));
    taint_mark(address, length, 0);
}

static frame registers(uint32_t pc)
{
    frame now = {pc, get_register(cpu, UC_ARM_REG_LR), get_register(cpu, UC_ARM_REG_SP), {0}};
    for (unsigned i = 0; KEPT_NAMES[i]; i++)
        now.saved[i] = get_register(cpu, register_name(FIRST_KEPT + i));
    return now;
}

/* It errs on the side of yes: any field that can name a written register names sp. */
static bool may_change_sp(uint32_t word)
{
    return (word >> 12 & 15) == SP || (word >> 16 & 15) == SP || (word & 0x0e102000) == 0x08102000;
}

static void follow_calls(uint32_t pc, uint8_t marks)
{
    if (watch_frame && pc == watch_frame->return_address) {
        frame now = registers(pc);
        watch_leave(&now, KEPT_NAMES);
    }
    if (marks & CODE_INTERFACE) {
        frame entered = registers(pc);
        watch_enter(&entered);
    }
    if (marks & CODE_DECLASSIFY)
        taint_mark(get_register(cpu, UC_ARM_REG_R0), get_register(cpu, UC_ARM_REG_R1) & 0xfffff, 0);
}

static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
    (void)unused;
    uint32_t pc = (uint32_t)address, offset = pc - program.code_start;
    if (fault_pending())
        return;
    if (running && may_change_sp(word_now))
        watch_stack_pointer(get_register(uc, UC_ARM_REG_SP));
    if (size != 4 || offset % 4 != 0 || offset / 4 >= program.code_words)
        watch_fail("crash", "a jump to Thumb code at 0x%" PRIx32 "; only ARM state is supported", pc);
    if (++instructions > limit)
        watch_fail("timeout", "the call did not return within %" PRIu64 " cycles", limit);

    follow_calls(pc, watch_marks[offset]);
    watch_instruction(pc, watch_marks[offset]);
    word_now = program.code[offset / 4];
    first_access = true;
    if (running && running->tracked)
        secrets_step(uc, pc, word_now);
}

static void on_access(uc_engine *uc, uc_mem_type type, uint64_t at, int size, int64_t value, void *unused)
{
    (void)value, (void)unused;
    alignment_check(uc, type, (uint32_t)at, first_access && is_doubleword(word_now) ? 8 : size);
    first_access = false;
    if (running && type == UC_MEM_WRITE && !fault_pending())
        watch_store((uint32_t)at, (uint32_t)size);
}

static void run_from(uint32_t pc)
{
    uc_err error = uc_emu_start(cpu, pc, start, 0, 0);
    fault taken = fault_take();
    if (taken.signal) {
        if (watch_frame && taken.jumped)
            watch_suspect_return(get_register(cpu, UC_ARM_REG_SP));
        watch_fail("crash", "%s", taken.text);
    }
    if (get_register(cpu, UC_ARM_REG_PC) != start)
        watch_fail("crash", "the processor stopped: %s", uc_strerror(error));
}

uint64_t machine_call(const call *request, FILE *report)
{
    static uint32_t rubbish = 0x9d2c5680;
    for (unsigned number = 0; number < SP; number++)
        set_register(cpu, register_name(number), rubbish = rubbish * 69069 + 1);
    set_register(cpu, UC_ARM_REG_SP, STACK_TOP);
    set_register(cpu, UC_ARM_REG_LR, start);
    running = request;
    instructions = word_now = 0;
    limit = request->cycle_limit;
    watch_call_begins(STACK_TOP);
    secrets_call_begins();

    run_from(request->entry);
    watch_call_ends(request, report);
    return instructions;
}

int main(int argc, char **argv)
{
    uc_hook hook;
    if (argc != 5)
        errx(2, "usage: inspect START IMAGE SCRIPT REPORTS");
    inspector_open(argv[4]);
    start = (uint32_t)strtoul(argv[1], NULL, 0);

    cpu = linux_open(argv[2], &program);
    require(uc_mem_map(cpu, STACK_BOTTOM, STACK_BYTES, UC_PROT_READ | UC_PROT_WRITE));
    require(uc_hook_add(cpu, &hook, UC_HOOK_CODE, on_instruction, NULL, 1, 0));
    require(uc_hook_add(cpu, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, NULL, 1, 0));
    watch_start(program.code_start, 4 * program.code_words, STACK_BOTTOM, STACK_TOP);
    run_from(program.entry);
    inspector_run(argv[3]);
}
