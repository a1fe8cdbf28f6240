/* The inspector on an AVR:  inspect CHIP START IMAGE.hex SCRIPT REPORTS
 *
 * The image starts as on a board. At the address START, where it would serve the link, the inspector takes
 * over. The whole data space is RAM here, with the script's buffers and the calls' stack above the chip's
 * own.
 */
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/avr_timer.h>
#include <simavr/sim_core.h>

#include "chip.h"
#include "faults.h"
#include "hex.h"
#include "secrets.h"
#include "skips.h"
#include "taint.h"
#include "watch.h"

enum { STACK_BOTTOM = 0xd000, STACK_TOP = 0xfee0, DATA_END = 0xffff };
enum { REGISTERS = 32, START_CYCLES = 100000000, SLICE_CYCLES = 100000 };
enum { CLI = 0x94f8, SLEEP = 0x9588 };

/* The inspector's own code and tables must not keep an image from being checked. */
enum { SPARE_FLASH = 4096 };

static instruction *decoded; /* for each word of flash; it has no bytes until it has first run */
static uint32_t start;       /* calls return here */
static uint16_t ram_end;
static bool is_timer[MAX_IOs + REGISTERS], has_misread_skip;

/* avr-gcc's convention: r1 is zero, and r2 to r17 and Y are kept. */
static const uint8_t KEPT[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29};
static const char *const KEPT_NAMES[] = {"r1",  "r2",  "r3",  "r4",  "r5",  "r6",  "r7",  "r8",  "r9",  "r10",
                                         "r11", "r12", "r13", "r14", "r15", "r16", "r17", "r28", "r29", NULL};

void machine_read(uint32_t address, uint8_t *data, uint32_t length)
{
    if ((uint64_t)address + length > DATA_END)
        errx(2, "the script reads outside the data space");
    memcpy(data, &chip->data[address], length);
}

void machine_write(uint32_t address, const uint8_t *data, uint32_t length)
{
    if ((uint64_t)address + length > DATA_END)
        errx(2, "the script writes outside the data space");
    memcpy(&chip->data[address], data, length);
    taint_mark(address, length, 0);
}

static uint16_t stack_pointer(void)
{
    return pair_at(&chip->data[R_SPL]);
}

static frame registers(void)
{
    frame now = {.function = chip->pc, .stack_pointer = stack_pointer()};
    for (size_t i = 0; i < sizeof KEPT; i++)
        now.saved[i] = chip->data[KEPT[i]];
    return now;
}

static void enter_function(void)
{
    frame entered = registers();
    for (unsigned i = 0; i < chip->address_size; i++)
        entered.return_address = entered.return_address << 8 | (uint32_t)chip->data[++entered.stack_pointer]
                                                                   << 1;
    watch_enter(&entered);
}

static void check_store(const instruction *one)
{
    uint32_t address = address_of(chip, one);
    if (address >= STACK_BOTTOM && address <= stack_pointer() && one->pointer != R_SPL)
        inspector_stop("convention", watch_place, address,
                       "it writes below the stack pointer, where an interrupt would write too");
    if (address <= chip->ioend && is_timer[address])
        inspector_stop("timer", watch_place, address, "a write to 0x%" PRIx32, address);
    /* A pointer may reach the CPU's own registers. Into the rest of the I/O space it has gone astray. */
    bool is_cpu = address < REGISTERS || (address >= R_SPL && address <= R_SREG);
    if (!is_cpu && (one->pointer || address > chip->ioend))
        watch_store(address, 1);
}

static void check_load(const instruction *one)
{
    uint32_t address = address_of(chip, one);
    if (address > ram_end && address < STACK_BOTTOM && !inspector_in_arena(address))
        watch_fail("crash", "a read of 0x%04" PRIx32 ", outside RAM", address);
}

static void check_core(void)
{
    if (chip->state == cpu_Crashed)
        watch_fail("crash", "%s", faults_cause());
    if (chip->state != cpu_Running)
        watch_fail("timeout", "the CPU went to sleep");
}

static void run_one(uint32_t pc)
{
    chip->run_cycle_count = chip->run_cycle_limit = 1;
    if (has_misread_skip && skips_misread(chip, pc))
        skips_step(chip);
    else
        chip->pc = avr_run_one(chip);
}

/* Returns the longest that interrupts were off, in cycles. */
static uint64_t run_watched(bool tracked, uint64_t end)
{
    uint64_t masked_at = chip->cycle, longest_mask = 0;
    int depth = 0, frame_depth = -1;
    bool was_whole = true;

    for (uint32_t pc; (pc = chip->pc) != start && chip->cycle <= end;) {
        if (pc > chip->flashend || pc == 0)
            watch_fail("crash", "a jump to 0x%04" PRIx32 ", where none of its code is", pc);
        if (watch_frame && pc == watch_frame->return_address) {
            frame now = registers();
            watch_leave(&now, KEPT_NAMES);
            frame_depth = -1;
        }
        uint8_t marks = watch_marks[pc];
        if (marks & CODE_INTERFACE) {
            enter_function();
            frame_depth = depth;
        }
        if (marks & CODE_DECLASSIFY)
            taint_mark(pair_at(&chip->data[24]), pair_at(&chip->data[22]), 0);
        watch_instruction(pc, marks);

        instruction *one = &decoded[pc / 2];
        if (!one->bytes)
            *one = decode(chip, pc);
        if (one->operation == OP_STORE)
            check_store(one);
        else if (one->operation == OP_LOAD)
            check_load(one);
        else if (one->operation == OP_CALL) /* A call of the next instruction only makes room on the stack. */
            depth += one->pointer || one->constant != (int32_t)pc + 2;
        else if (one->operation == OP_RETURN && depth-- == frame_depth)
            watch_suspect_return(stack_pointer() + chip->address_size);
        if (tracked)
            secrets_step(chip, one);

        uint16_t before = stack_pointer();
        run_one(pc);
        if (chip->state != cpu_Running)
            check_core();
        if (!was_whole || one->operation == OP_STORE || before != stack_pointer())
            if ((was_whole = stack_pointer_is_whole(one)))
                watch_stack_pointer(stack_pointer());
        if (chip->sreg[S_I])
            masked_at = chip->cycle;
        else if (chip->cycle - masked_at > longest_mask)
            longest_mask = chip->cycle - masked_at;
    }
    return longest_mask;
}

static void run_free(uint64_t end)
{
    while (chip->state == cpu_Running && chip->cycle <= end) {
        chip->run_cycle_count = chip->run_cycle_limit = SLICE_CYCLES;
        chip->run(chip);
    }
    if (chip->state == cpu_Done && chip->pc == start + 4) {
        chip->state = cpu_Running;
        chip->pc = start;
    }
    watch_place.pc = chip->state == cpu_Crashed ? faults_place() : chip->pc;
    check_core();
}

uint64_t machine_call(const call *request, FILE *report)
{
    uint64_t began = chip->cycle, end = began + request->cycle_limit, longest_mask = 0;
    bool watched = request->watched || has_misread_skip;

    for (unsigned r = 0; r < REGISTERS; r++)
        chip->data[r] = r == 1 ? 0 : (uint8_t)(0x9d + 37 * r + began);
    _avr_sp_set(chip, STACK_TOP);
    _avr_push_addr(chip, start);
    chip->sreg[S_I] = 1; /* as in a timed call; nothing here raises an interrupt */
    chip->pc = request->entry;
    watch_call_begins(stack_pointer());
    secrets_call_begins();

    if (watched)
        longest_mask = run_watched(request->tracked, end);
    else
        run_free(end);
    if (chip->pc != start)
        watch_fail("timeout", "the call did not return within %" PRIu64 " cycles", request->cycle_limit);
    if (watched) {
        watch_call_ends(request, report);
        fprintf(report, ",\"masked_cycles\":%" PRIu64, longest_mask);
    }
    return chip->cycle - began;
}

static void find_timers(void)
{
    for (avr_io_t *module = chip->io_port; module; module = module->next) {
        const avr_timer_t *timer = (const avr_timer_t *)module;
        if (strcmp(module->kind, "timer") != 0 || timer->name > '2')
            continue;
        const unsigned used[] = {timer->r_tcnt,
                                 timer->r_tcnth,
                                 timer->cs[0].reg,
                                 timer->wgm[0].reg,
                                 timer->overflow.enable.reg,
                                 timer->overflow.raised.reg};
        for (size_t i = 0; i < sizeof used / sizeof *used; i++)
            is_timer[used[i]] = used[i] != 0;
    }
}

static void run_to_start(void)
{
    while (chip->pc != start) {
        watch_place.pc = chip->pc;
        if (chip->pc > chip->flashend || chip->cycle > START_CYCLES)
            watch_fail("crash", "the program did not finish its start-up");
        chip->run_cycle_count = chip->run_cycle_limit = 1;
        skips_step(chip);
        check_core();
    }
    /* simavr stops at these two, so a call can run at full speed. */
    memcpy(&chip->flash[start], (const uint8_t[]){CLI & 0xff, CLI >> 8, SLEEP & 0xff, SLEEP >> 8}, 4);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        errx(2, "usage: inspect CHIP START IMAGE.hex SCRIPT REPORTS");
    inspector_open(argv[5]);
    chip_create(argv[1], 1000000);
    chip->flashend += SPARE_FLASH;
    hex_load(argv[3], chip->flash, 0, chip->flashend + 1);
    start = (uint32_t)strtoul(argv[2], NULL, 0);
    has_misread_skip = skips_any_misread(chip);
    decoded = watch_allocate(chip->flashend / 2 + 1, sizeof *decoded);
    watch_start(0, chip->flashend + 1, STACK_BOTTOM, STACK_TOP);
    find_timers();

    ram_end = chip->ramend;
    chip->ramend = DATA_END;
    run_to_start();
    inspector_run(argv[4]);
}
