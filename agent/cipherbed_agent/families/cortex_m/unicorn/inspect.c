/* The inspector on a Cortex-M:  inspect CHIP START IMAGE.hex SCRIPT REPORTS
 *
 * The image starts as on a board. At the address START, where it would serve the link, the inspector takes
 * over. It has more flash and RAM than the chip, so that an image which does not fit can be measured.
 */
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core.h"
#include "hex.h"
#include "secrets.h"
#include "taint.h"
#include "watch.h"

enum { STACK_BOTTOM = 0x60000000, STACK_BYTES = 4 << 20, STACK_TOP = STACK_BOTTOM + STACK_BYTES - 64 };
enum { SPARE_BYTES = 16 << 20, START_CYCLES = 200000000 };

/* The procedure call standard's. A core with no FPU has only the first eight. */
enum { KEPT_CORE_REGISTERS = 8 };
static const char *kept_names[] = {"r4",  "r5",  "r6",  "r7",  "r8",  "r9",  "r10", "r11", "s16",
                                   "s17", "s18", "s19", "s20", "s21", "s22", "s23", "s24", "s25",
                                   "s26", "s27", "s28", "s29", "s30", "s31", NULL};

static const call *running;
static bool moves_stack;

void machine_read(uint32_t address, uint8_t *data, uint32_t length)
{
    core_read(address, data, length);
}

void machine_write(uint32_t address, const uint8_t *data, uint32_t length)
{
    core_write(address, data, length);
    taint_mark(address, length, 0);
}

static frame registers(uint32_t pc)
{
    frame now = {pc, core_register(LR) & ~UINT32_C(1), core_register(SP), {0}};
    for (unsigned i = 0; kept_names[i]; i++)
        now.saved[i] = core_register(i < KEPT_CORE_REGISTERS ? 4 + i : S0 + 8 + i);
    return now;
}

static void on_instruction(uint32_t pc, const instruction *one, unsigned condition, bool in_block, bool runs)
{
    const uint8_t marks = watch_marks[pc - chip->flash_start];
    if (moves_stack)
        watch_stack_pointer(core_register(SP));
    if (watch_frame && pc == watch_frame->return_address) {
        const frame now = registers(pc);
        watch_leave(&now, kept_names);
    }
    if (marks & CODE_INTERFACE) {
        const frame entered = registers(pc);
        watch_enter(&entered);
    }
    if (marks & CODE_DECLASSIFY)
        taint_mark(core_register(0), core_register(1) & 0xfffff, 0);

    watch_instruction(pc, marks);
    moves_stack = one->writes >> SP & 1 || (one->writes_back && one->n == SP);
    if (running->tracked)
        secrets_step(pc, one, condition, in_block, runs);
}

static void run(uint64_t limit)
{
    const uint64_t end = core_cycles + limit;
    do {
        const fault *taken = core_run(end - core_cycles);
        if (taken && taken->jumped)
            watch_suspect_return(taken->stack_pointer);
        if (taken)
            watch_fail("crash", "%s", taken->text);
        if (core_register(PC) == (core_observer.stop_at | 1))
            return;
    } while (core_cycles < end);
    watch_fail("timeout", "the call did not return within %" PRIu64 " cycles", limit);
}

uint64_t machine_call(const call *request, FILE *report)
{
    static uint32_t rubbish = 0x9d2c5680;
    const uint64_t before = core_cycles;
    for (unsigned number = 0; number < (chip->is_m4 ? GE_FLAGS : SP); number++)
        core_set_register(number, rubbish = rubbish * 69069 + 1);
    core_set_register(SP, STACK_TOP);
    core_set_register(LR, core_observer.stop_at | 1);
    core_set_register(PC, request->entry);
    running = request;
    moves_stack = false;
    watch_call_begins(STACK_TOP);
    secrets_call_begins();

    run(request->cycle_limit);
    watch_call_ends(request, report);
    return core_cycles - before;
}

int main(int argc, char **argv)
{
    if (argc != 6)
        errx(2, "usage: inspect CHIP START IMAGE.hex SCRIPT REPORTS");
    inspector_open(argv[5]);
    core_create(argv[1], SPARE_BYTES);
    hex_load(argv[3], core_flash, chip->flash_start, chip->flash_bytes + SPARE_BYTES);
    watch_start(chip->flash_start, chip->flash_bytes + SPARE_BYTES, STACK_BOTTOM, STACK_TOP);
    if (!chip->is_m4)
        kept_names[KEPT_CORE_REGISTERS] = NULL;

    core_reset();
    core_observer.stop_at = (uint32_t)strtoul(argv[2], NULL, 0);
    run(START_CYCLES);
    core_add_ram(STACK_BOTTOM, STACK_BYTES);
    core_observer.instruction = on_instruction;
    core_observer.store = watch_store;
    inspector_run(argv[4]);
}
