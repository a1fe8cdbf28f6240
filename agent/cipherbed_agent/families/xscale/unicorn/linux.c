#include "linux.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "model.h"
#include "probe.h"
#include "registers.h"

enum {
    EXIT = 1,
    READ = 3,
    WRITE = 4,
    GETPID = 20,
    KILL = 37,
    MPROTECT = 125,
    RT_SIGACTION = 174,
    SIGALTSTACK = 186,
    MMAP2 = 192,
};

/* In the SVC's own 24 bits: Linux's OABI numbers, and the model's calls
 * (firmware/families/xscale/platform/calls.S). */
enum { OABI_BASE = 0x900000, MODEL_START = 0xcb0001, MODEL_STOP, MODEL_PAINT, MODEL_DEPTH };

enum { STACK_TOP = 0x7f000000, STACK_BYTES = 64 << 10, RESERVED_START = 0x50000000, MAX_RESERVED = 32 << 20 };
enum { GUEST_EIO = 5, GUEST_EBADF = 9, GUEST_ENOMEM = 12, GUEST_EFAULT = 14, GUEST_EINVAL = 22 };
enum { EXCEPTION_SVC = 2, EXCEPTION_BREAKPOINT = 7 };
enum { GUEST_PID = 2, SIGNALS = 32, MAX_TRANSFER = 1 << 16 };

static image program;
static uint32_t handlers[SIGNALS], signal_stack_top;
static uint32_t reserved_bytes;
static uint8_t *entry_stack;
static uint32_t entry_stack_bytes;
static bool sampling;

static uint8_t transfer[MAX_TRANSFER];

static int32_t serve_read(uc_engine *uc, uint32_t file, uint32_t address, uint32_t length)
{
    if (file != STDIN_FILENO)
        return -GUEST_EBADF;
    /* uc_mem_write takes no notice of protection. */
    if (address < program.code_start + 4 * program.code_words)
        return -GUEST_EFAULT;
    ssize_t got;
    do
        got = read(STDIN_FILENO, transfer, length < MAX_TRANSFER ? length : MAX_TRANSFER);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        return -GUEST_EIO;
    return uc_mem_write(uc, address, transfer, (size_t)got) == UC_ERR_OK ? (int32_t)got : -GUEST_EFAULT;
}

static int32_t serve_write(uc_engine *uc, uint32_t file, uint32_t address, uint32_t length)
{
    if (file != STDOUT_FILENO)
        return -GUEST_EBADF;
    if (length > MAX_TRANSFER)
        length = MAX_TRANSFER;
    if (uc_mem_read(uc, address, transfer, length) != UC_ERR_OK)
        return -GUEST_EFAULT;
    ssize_t sent;
    do
        sent = write(STDOUT_FILENO, transfer, length);
    while (sent < 0 && errno == EINTR);
    return sent < 0 ? -GUEST_EIO : (int32_t)sent;
}

/* The guest may reserve one closed range, and open one part of it: its entries' stack and the guard. */
static int32_t serve_mmap(uint32_t length, uint32_t protection)
{
    if (reserved_bytes || protection || length == 0 || length > MAX_RESERVED)
        return -GUEST_ENOMEM;
    reserved_bytes = length;
    return RESERVED_START;
}

static int32_t serve_mprotect(uc_engine *uc, uint32_t address, uint32_t length)
{
    if (entry_stack || length == 0 || address < RESERVED_START ||
        (uint64_t)address - RESERVED_START + length > reserved_bytes)
        return -GUEST_ENOMEM;
    entry_stack = allocate(length, 1);
    entry_stack_bytes = length;
    uc_err error = uc_mem_map_ptr(uc, address, length, UC_PROT_READ | UC_PROT_WRITE, entry_stack);
    return error == UC_ERR_OK ? 0 : -GUEST_EINVAL;
}

static int32_t serve_sigaction(uc_engine *uc, uint32_t signal, uint32_t action)
{
    if (signal >= SIGNALS)
        return -GUEST_EINVAL;
    return uc_mem_read(uc, action, &handlers[signal], 4) == UC_ERR_OK ? 0 : -GUEST_EFAULT;
}

static int32_t serve_sigaltstack(uc_engine *uc, uint32_t address)
{
    uint32_t base_flags_size[3];
    if (uc_mem_read(uc, address, base_flags_size, sizeof base_flags_size) != UC_ERR_OK)
        return -GUEST_EFAULT;
    signal_stack_top = base_flags_size[0] + base_flags_size[2];
    return 0;
}

static int32_t serve_kill(uc_engine *uc, uint32_t process, uint32_t signal)
{
    if (process != GUEST_PID || signal == 0 || signal >= SIGNALS)
        return -GUEST_EINVAL;
    if (signal == GUEST_SIGFPE)
        fault_raise(uc, GUEST_SIGFPE, 0, "a division by zero");
    else
        fault_raise(uc, (int)signal, 0, "the program raised signal %u", signal);
    return 0;
}

static int32_t serve_call(uc_engine *uc, uint32_t number)
{
    uint32_t a = get_register(uc, UC_ARM_REG_R0);
    uint32_t b = get_register(uc, UC_ARM_REG_R1);
    uint32_t c = get_register(uc, UC_ARM_REG_R2);

    switch (number) {
    case EXIT:
        _exit((int)(a & 0xff));
    case READ:
        return serve_read(uc, a, b, c);
    case WRITE:
        return serve_write(uc, a, b, c);
    case GETPID:
        return GUEST_PID;
    case KILL:
        return serve_kill(uc, a, b);
    case MPROTECT:
        return serve_mprotect(uc, a, b);
    case RT_SIGACTION:
        return serve_sigaction(uc, a, b);
    case SIGALTSTACK:
        return serve_sigaltstack(uc, a);
    case MMAP2:
        return serve_mmap(b, c);
    default:
        fault_raise(uc, GUEST_SIGILL, 0, "system call %u, which the emulated board does not offer", number);
        return 0;
    }
}

/* Starts and stops must alternate, so that an entry can't shorten its own sample. */
static void serve_model(uc_engine *uc, bool starts)
{
    if (starts == sampling) {
        fault_raise(uc, GUEST_SIGILL, 0, "a call to the cycle model out of turn");
        return;
    }
    sampling = starts;
    if (starts) {
        model_reset();
        probe_call_begins(get_register(uc, UC_ARM_REG_SP));
        return;
    }
    counts total = model_counts();
    probe_call_ends();
    set_register(uc, UC_ARM_REG_R0, (uint32_t)total.cycles);
    set_register(uc, UC_ARM_REG_R1, (uint32_t)(total.cycles >> 32));
    set_register(uc, UC_ARM_REG_R2, (uint32_t)total.instructions);
    set_register(uc, UC_ARM_REG_R3, (uint32_t)(total.instructions >> 32));
}

static void serve_paint(uc_engine *uc, bool paints)
{
    uint8_t paint = (uint8_t)get_register(uc, UC_ARM_REG_R0);
    uint32_t untouched = 0;

    if (sampling || !entry_stack) {
        fault_raise(uc, GUEST_SIGILL, 0, "a call to paint the stack out of turn");
    } else if (paints) {
        memset(entry_stack, paint, entry_stack_bytes);
    } else {
        while (untouched < entry_stack_bytes && entry_stack[untouched] == paint)
            untouched++;
        set_register(uc, UC_ARM_REG_R0, entry_stack_bytes - untouched);
    }
}

static void serve(uc_engine *uc)
{
    uint32_t instruction = 0;
    require(uc_mem_read(uc, get_register(uc, UC_ARM_REG_PC) - 4, &instruction, sizeof instruction));
    uint32_t immediate = instruction & 0xffffff, number = get_register(uc, UC_ARM_REG_R7);

    if (immediate == MODEL_START || immediate == MODEL_STOP)
        serve_model(uc, immediate == MODEL_START);
    else if (immediate == MODEL_PAINT || immediate == MODEL_DEPTH)
        serve_paint(uc, immediate == MODEL_PAINT);
    else if (immediate == OABI_BASE + number)
        set_register(uc, UC_ARM_REG_R0, (uint32_t)serve_call(uc, number));
    else
        fault_raise(uc, GUEST_SIGILL, 0, "a system call that does not suit both OABI and EABI kernels");
}

static void on_exception(uc_engine *uc, uint32_t number, void *unused)
{
    (void)unused;
    if (number == EXCEPTION_SVC) {
        serve(uc);
        return;
    }
    uint32_t pc = get_register(uc, UC_ARM_REG_PC);
    if (number == EXCEPTION_BREAKPOINT)
        fault_raise(uc, GUEST_SIGTRAP, pc, "a breakpoint at 0x%x", pc);
    else
        fault_raise(uc, GUEST_SIGILL, pc, "processor exception %u at 0x%x", number, pc);
}

static void push_arguments(uc_engine *uc)
{
    static const char text[16] = "image\0--model";
    const uint32_t text_at = STACK_TOP - sizeof text;
    /* argc, argv, and an empty environment and auxiliary vector. sp is 4 mod 8, as old kernels may leave it.
     */
    const uint32_t words[] = {2, text_at, text_at + sizeof "image", 0, 0, 0, 0};
    const uint32_t sp = text_at - sizeof words;

    require(uc_mem_map(uc, STACK_TOP - STACK_BYTES, STACK_BYTES, UC_PROT_READ | UC_PROT_WRITE));
    require(uc_mem_write(uc, text_at, text, sizeof text));
    require(uc_mem_write(uc, sp, words, sizeof words));
    /* The mode first: each has an sp of its own. */
    set_register(uc, UC_ARM_REG_CPSR, CPSR_USER);
    set_register(uc, UC_ARM_REG_SP, sp);
}

uc_engine *linux_open(const char *path, image *loaded)
{
    uc_engine *uc;
    uc_hook hook;
    require(uc_open(UC_ARCH_ARM, UC_MODE_ARM, &uc));
    require(uc_ctl_set_cpu_model(uc, UC_CPU_ARM_PXA255));
    *loaded = program = image_load(uc, path);
    push_arguments(uc);
    require(uc_hook_add(uc, &hook, UC_HOOK_INTR, on_exception, NULL, 1, 0));
    fault_attach(uc);
    return uc;
}

uint32_t linux_deliver(uc_engine *uc, fault taken)
{
    /* siginfo_t and ucontext_t, with the fields that a handler needs to tell an overflow from a crash. */
    enum { INFO_WORDS = 32, ADDRESS_WORD = 3, SP_WORD = INFO_WORDS + 21, FRAME_WORDS = 64 };
    const uint32_t frame[FRAME_WORDS] = {
        [0] = (uint32_t)taken.signal,
        [ADDRESS_WORD] = taken.address,
        [SP_WORD] = get_register(uc, UC_ARM_REG_SP),
    };
    uint32_t sp = (signal_stack_top - (uint32_t)sizeof frame) & ~UINT32_C(7);
    uint32_t handler = handlers[taken.signal];

    if (handler == 0 || handler % 4 != 0 || sp < program.code_start + 4 * program.code_words ||
        uc_mem_write(uc, sp, frame, sizeof frame) != UC_ERR_OK)
        _exit(128 + taken.signal);
    set_register(uc, UC_ARM_REG_CPSR, CPSR_USER);
    set_register(uc, UC_ARM_REG_SP, sp);
    set_register(uc, UC_ARM_REG_LR, 0);
    set_register(uc, UC_ARM_REG_R0, (uint32_t)taken.signal);
    set_register(uc, UC_ARM_REG_R1, sp);
    set_register(uc, UC_ARM_REG_R2, sp + 4 * INFO_WORDS);
    model_interrupt();
    return handler;
}
