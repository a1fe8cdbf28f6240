#include "core.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

#include "bus.h"
#include "probe.h"
#include "timing.h"
#include "uart.h"

#define PERIPHERALS 0x40000000
#define SYSTEM 0xe0000000
#define NOWHERE 0xfffffffe

enum { PERIPHERAL_BYTES = 0x10000000, SYSTEM_BYTES = 0x100000, FPU_ENABLED = 0xf << 20 };
enum { HARD_FAULT = 3, FRAME_BYTES = 32, FRAME_PC = 24, USES_PROCESS_SP = 2 };
/* The bits of CFSR. */
enum { BAD_FETCH = 1 << 8, BAD_ACCESS = 1 << 9 | 1 << 15, UNDEFINED = 1 << 16, BAD_STATE = 1 << 17 };
enum { NO_COPROCESSOR = 1 << 19, UNALIGNED = 1 << 24 };
/* QEMU's numbers for exceptions. */
enum { SUPERVISOR_CALL = 2, PREFETCH_ABORT = 3, BREAKPOINT = 7, EXCEPTION_RETURN = 8, INVALID_STATE = 18 };

const chip_type *chip;
uint8_t *core_flash, *core_ram;
uint64_t core_cycles;
observer core_observer = {.stop_at = NOWHERE};

static const cycle_model *model;
static uint32_t flash_bytes, spare_ram_bytes;
static instruction *decoded; /* for each halfword of flash; of size 0 until it is needed */
static bool flash_changed;

/* It keeps translated code when flash changes, so there is a new one after each reset. Without one, the
 * registers are in `kept`.
 */
static uc_engine *engine;
static uint32_t kept[PROCESS_SP + 1];

static uint64_t run_until;
static fault pending;
static bool has_fault, has_stopped, in_handler, is_profiled, fpu_is_on;

static struct {
    uint32_t pc;
    const instruction *one; /* NULL if the next is the first */
    bool jumps;             /* even if it is to the next instruction */
    uint8_t it_state;
} last;

static void require(uc_err error)
{
    if (error != UC_ERR_OK) {
        probe_fault("libunicorn failed: %s", uc_strerror(error));
        exit(1);
    }
}

static int name_of(unsigned number)
{
    static const int named[] = {UC_ARM_REG_SP, UC_ARM_REG_LR, UC_ARM_REG_PC};
    if (number >= STATUS)
        return number == STATUS ? UC_ARM_REG_APSR : UC_ARM_REG_PSP;
    return number < SP   ? UC_ARM_REG_R0 + (int)number
           : number < S0 ? named[number - SP]
                         : UC_ARM_REG_S0 + (int)number - S0;
}

uint32_t core_register(unsigned number)
{
    uint32_t value = kept[number];
    if (engine && number != PC)
        uc_reg_read(engine, name_of(number), &value);
    return value;
}

void core_set_register(unsigned number, uint32_t value)
{
    kept[number] = value;
    if (number == PC)
        last.one = NULL, last.it_state = 0;
    else if (engine)
        uc_reg_write(engine, name_of(number), &value);
}

static void stop(void)
{
    has_stopped = true;
    uc_emu_stop(engine);
}

static void __attribute__((format(printf, 3, 4)))
raise_fault(uint32_t status, uint32_t address, const char *format, ...)
{
    if (has_stopped)
        return;
    pending = (fault){last.pc, status, address, core_register(SP), status == BAD_FETCH, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pending.text, sizeof pending.text, format, arguments);
    va_end(arguments);
    has_fault = true;
    stop();
}

static void refuse_jump(uint32_t address)
{
    raise_fault(BAD_FETCH, address, "a jump to 0x%x, where there is no code in flash", address);
}

static const instruction *instruction_at(uint32_t pc)
{
    const uint32_t offset = (pc - chip->flash_start) / 2;
    const uint16_t *code = (const uint16_t *)core_flash;
    if (!decoded[offset].size)
        decoded[offset] = decode(code[offset], code[offset + 1]);
    return &decoded[offset];
}

static void charge(uint32_t pc, unsigned cycles)
{
    core_cycles += cycles;
    if (is_profiled)
        probe_cycles(pc, cycles);
}

/* The harness changes to the process stack for each call, and back. */
static void profile(uint32_t pc, const instruction *one, bool runs)
{
    probe_stack_pointer(last.pc, core_register(SP));
    if (one->condition != ALWAYS || one->type == COMPARE_BRANCH || (last.it_state && one->type >= BRANCH))
        probe_branch(pc);
    if (!runs || one->type != WRITE_SPECIAL || one->immediate != CONTROL)
        return;
    if (core_register(one->n) & USES_PROCESS_SP)
        probe_call_begins(core_register(PROCESS_SP));
    else
        probe_call_ends();
}

static void step(uint32_t pc, const instruction *one, bool runs)
{
    const uint8_t state = last.it_state;
    if (is_profiled)
        profile(pc, one, runs);
    if (core_observer.instruction)
        core_observer.instruction(pc, one, state ? state >> 4 : one->condition, state, runs);
    charge(pc, model->instruction(pc, one, runs));
    last.pc = pc;
    last.one = one;
    last.jumps = runs && (one->writes >> PC & 1 || one->type == EXCHANGE ||
                          (one->type == BRANCH && one->condition == ALWAYS));
    last.it_state = (uint8_t)(one->type == IF_THEN ? one->immediate
                              : state & 7          ? (state & 0xe0) | (state << 1 & 0x1f)
                                                   : 0);
}

/* What few instructions need. */
static void examine(uint32_t pc, const instruction *one)
{
    if (one->is_thumb2 && !chip->is_m4)
        raise_fault(UNDEFINED, 0, "a Thumb-2 instruction at 0x%x, which a Cortex-M0+ does not have", pc);
    else if (one->uses_fpu && !fpu_is_on)
        raise_fault(NO_COPROCESSOR, 0, "an FPU instruction at 0x%x, while the FPU is not enabled", pc);
    else if (one->type == DIVIDE)
        charge(pc, division_cycles(core_register(one->n), core_register(one->m), one->is_signed));
    else if (one->type == BRANCH && one->immediate == one->size)
        last.jumps = condition_holds(one->condition, core_register(STATUS));
}

static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
    (void)uc, (void)size, (void)unused;
    const uint32_t pc = (uint32_t)address;
    if (has_stopped)
        return;
    if (pc - chip->flash_start >= flash_bytes) {
        refuse_jump(pc);
        return;
    }
    const instruction *one = instruction_at(pc);
    /* libunicorn does not tell of those that IT skips. */
    while (last.it_state && !last.jumps && last.pc + last.one->size != pc)
        step(last.pc + last.one->size, instruction_at(last.pc + last.one->size), false);
    if (last.one && (last.jumps || last.pc + last.one->size != pc))
        charge(last.pc, model->jump(last.one, pc, one));

    /* It cannot stop within an IT block. */
    if (pc == core_observer.stop_at || (core_cycles >= run_until && !last.it_state)) {
        core_set_register(PC, pc | 1);
        stop();
        return;
    }
    step(pc, one, true);
    examine(pc, one);
}

static void on_access(uc_engine *uc, uc_mem_type type, uint64_t at, int size, int64_t value, void *unused)
{
    (void)uc, (void)value, (void)unused;
    const uint32_t address = (uint32_t)at, bytes = (uint32_t)size;
    const bool stores = type == UC_MEM_WRITE;
    if (has_stopped)
        return;
    if (address & (bytes - 1) & 3) {
        if (!chip->is_m4 || last.one->must_be_aligned) {
            raise_fault(UNALIGNED, address, "an unaligned %s 0x%x, which %s", stores ? "write to" : "read of",
                        address,
                        chip->is_m4 ? "LDM, STM, LDRD, STRD and the FPU cannot make"
                                    : "a Cortex-M0+ cannot make");
            return;
        }
        charge(last.pc, unaligned_cycles(address, bytes));
    }
    if (is_profiled)
        (stores ? probe_store : probe_load)(last.pc, address);
    if (stores && core_observer.store)
        core_observer.store(address, bytes);
}

static bool on_bad_access(uc_engine *uc, uc_mem_type type, uint64_t at, int size, int64_t value, void *unused)
{
    (void)uc, (void)size, (void)value, (void)unused;
    const uint32_t address = (uint32_t)at;
    if (type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT)
        refuse_jump(address);
    else
        raise_fault(BAD_ACCESS, address, "a %s 0x%x, %s",
                    type == UC_MEM_READ_UNMAPPED ? "read of" : "write to", address,
                    type == UC_MEM_WRITE_PROT ? "which is in flash" : "where there is no memory");
    return false;
}

static bool on_bad_instruction(uc_engine *uc, void *unused)
{
    (void)unused;
    uint32_t pc = 0;
    uc_reg_read(uc, UC_ARM_REG_PC, &pc);
    if (pc == last.pc)
        raise_fault(UNDEFINED, 0, "an undefined instruction at 0x%x", pc);
    else
        raise_fault(BAD_STATE, 0, "a jump to 0x%x without the Thumb bit", pc);
    pending.jumped = pc != last.pc;
    return false;
}

static void on_exception(uc_engine *uc, uint32_t number, void *unused)
{
    uint32_t pc = 0;
    uc_reg_read(uc, UC_ARM_REG_PC, &pc);
    if (number == PREFETCH_ABORT || number == EXCEPTION_RETURN)
        refuse_jump(pc);
    else if (number == SUPERVISOR_CALL || number == BREAKPOINT)
        raise_fault(0, 0, "%s at 0x%x, which nothing serves", number == BREAKPOINT ? "BKPT" : "SVC", last.pc);
    else if (last.one && last.one->type >= LOAD && last.one->type <= STORE_MANY && pc == last.pc)
        raise_fault(UNALIGNED, 0, "an unaligned access at 0x%x, which this core cannot make", last.pc);
    else
        on_bad_instruction(uc, unused);
}

static uint64_t on_read(uc_engine *uc, uint64_t offset, unsigned bytes, void *base)
{
    (void)uc;
    return has_stopped ? 0 : bus_read((uint32_t)((uintptr_t)base + offset), bytes);
}

static void on_write(uc_engine *uc, uint64_t offset, unsigned bytes, uint64_t value, void *base)
{
    (void)uc;
    if (!has_stopped)
        bus_write((uint32_t)((uintptr_t)base + offset), bytes, (uint32_t)value);
    fpu_is_on = bus_has(CPACR, FPU_ENABLED);
}

static void open_engine(void)
{
    void *const peripherals = (void *)PERIPHERALS, *const system = (void *)SYSTEM;
    uc_hook hook;
    if (engine)
        return;
    /* UC_MODE_MCLASS would force a Cortex-M33. The M0 has the instructions of the M0+. */
    require(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine));
    require(uc_ctl_set_cpu_model(engine, chip->is_m4 ? UC_CPU_ARM_CORTEX_M4 : UC_CPU_ARM_CORTEX_M0));
    require(uc_mem_map_ptr(engine, chip->flash_start, flash_bytes, UC_PROT_READ | UC_PROT_EXEC, core_flash));
    require(uc_mem_map_ptr(engine, RAM_START - spare_ram_bytes, spare_ram_bytes + chip->ram_bytes,
                           UC_PROT_READ | UC_PROT_WRITE, core_ram - spare_ram_bytes));
    require(uc_mmio_map(engine, PERIPHERALS, PERIPHERAL_BYTES, on_read, peripherals, on_write, peripherals));
    require(uc_mmio_map(engine, SYSTEM, SYSTEM_BYTES, on_read, system, on_write, system));
    require(uc_hook_add(engine, &hook, UC_HOOK_CODE, on_instruction, NULL, 1, 0));
    require(uc_hook_add(engine, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, NULL, 1, 0));
    require(uc_hook_add(engine, &hook, UC_HOOK_MEM_INVALID, on_bad_access, NULL, 1, 0));
    require(uc_hook_add(engine, &hook, UC_HOOK_INSN_INVALID, on_bad_instruction, NULL, 1, 0));
    require(uc_hook_add(engine, &hook, UC_HOOK_INTR, on_exception, NULL, 1, 0));
    for (unsigned number = 0; number < PC; number++)
        core_set_register(number, kept[number]);
    core_set_register(PROCESS_SP, kept[PROCESS_SP]);
}

static void close_engine(void)
{
    for (unsigned number = 0; number < PC; number++)
        kept[number] = core_register(number);
    if (engine)
        uc_close(engine);
    engine = NULL;
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        err(1, "the emulator is out of memory");
    return memory;
}

void core_create(const char *chip_name, uint32_t spare_bytes)
{
    chip = strcmp(chip_name, SAMD21.name) == 0 ? &SAMD21 : &STM32L4;
    if (strcmp(chip_name, chip->name) != 0)
        errx(2, "there is no emulator of the chip %s", chip_name);
    model = chip->is_m4 ? &M4_MODEL : &M0_PLUS_MODEL;
    is_profiled = probe_wants_events();
    flash_bytes = chip->flash_bytes + spare_bytes;
    spare_ram_bytes = spare_bytes;
    core_flash = allocate(flash_bytes + 2, 1);
    core_ram = (uint8_t *)allocate(spare_bytes + chip->ram_bytes, 1) + spare_bytes;
    core_erase(chip->image_start, chip->flash_start + chip->flash_bytes - chip->image_start);
}

void core_add_ram(uint32_t start, uint32_t bytes)
{
    open_engine();
    require(uc_mem_map(engine, start, bytes, UC_PROT_READ | UC_PROT_WRITE));
}

void core_read(uint32_t address, void *data, uint32_t length)
{
    require(uc_mem_read(engine, address, data, length));
}

void core_write(uint32_t address, const void *data, uint32_t length)
{
    require(uc_mem_write(engine, address, data, length));
}

void core_erase(uint32_t address, uint32_t length)
{
    memset(core_flash + (address - chip->flash_start), 0xff, length);
    flash_changed = true;
}

void core_program(uint32_t address, const void *data, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++)
        core_flash[address - chip->flash_start + i] &= ((const uint8_t *)data)[i];
    flash_changed = true;
}

static uint32_t vector(uint32_t table, unsigned number)
{
    const uint32_t offset = (table & ~UINT32_C(127)) - chip->flash_start;
    return offset < flash_bytes ? ((const uint32_t *)core_flash)[offset / 4 + number] : 0;
}

void core_reset(void)
{
    close_engine();
    bus_reset();
    uart_reset();
    in_handler = fpu_is_on = false;
    *bus_word(VTOR) = chip->image_start;
    core_set_register(SP, vector(chip->image_start, 0));
    core_set_register(PC, vector(chip->image_start, 1));
}

void core_yield(void)
{
    run_until = 0;
}

const fault *core_run(uint64_t cycles)
{
    if (flash_changed) {
        if (decoded)
            close_engine();
        free(decoded);
        decoded = allocate(flash_bytes / 2 + 1, sizeof *decoded);
        core_set_register(PC, kept[PC]);
        flash_changed = false;
    }
    open_engine();
    run_until = core_cycles + cycles;
    has_fault = has_stopped = false;
    const uc_err error = uc_emu_start(engine, kept[PC] | 1, NOWHERE, 0, 0);
    if (!has_stopped && error == UC_ERR_OK)
        raise_fault(0, 0, "the core went to sleep at 0x%x, and no interrupt will wake it", last.pc);
    raise_fault(0, 0, "the core stopped at 0x%x: %s", last.pc, uc_strerror(error));
    return has_fault ? &pending : NULL;
}

bool core_take_fault(const fault *taken)
{
    if (in_handler)
        return false;
    uint32_t control = 0, main_stack = 0;
    uc_reg_read(engine, UC_ARM_REG_CONTROL, &control);
    uc_reg_read(engine, UC_ARM_REG_MSP, &main_stack);
    close_engine();
    in_handler = true;

    /* Of the registers that the core saves, the handler reads only pc. */
    const uint32_t frame = (taken->stack_pointer - FRAME_BYTES) & ~UINT32_C(7);
    const uint32_t pc = taken->status == BAD_FETCH ? taken->address : taken->pc;
    if (frame - RAM_START <= chip->ram_bytes - FRAME_BYTES)
        memcpy(core_ram + (frame - RAM_START) + FRAME_PC, &pc, sizeof pc);
    *bus_word(CFSR) = taken->status;
    *bus_word(BFAR) = taken->address;
    kept[PROCESS_SP] = frame;
    kept[SP] = control & USES_PROCESS_SP ? main_stack : frame;
    kept[LR] = control & USES_PROCESS_SP ? 0xfffffffd : 0xfffffff9;
    core_set_register(PC, vector(*bus_word(VTOR), HARD_FAULT));
    return true;
}
