/* The emulated PXA255: `xscale IMAGE` runs an ARM Linux image on its own standard input and output. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/time.h>
#include <unistd.h>

#include "alignment.h"
#include "linux.h"
#include "model.h"
#include "probe.h"
#include "registers.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the guest's words are read as the host's"
#endif

enum { EXCEPTION_SVC = 2, EXCEPTION_BREAKPOINT = 7 };

static pid_t parent;

static void on_exception(uc_engine *uc, uint32_t number, void *unused)
{
    (void)unused;
    if (number == EXCEPTION_SVC) {
        linux_serve(uc);
        return;
    }
    uint32_t pc = get_register(uc, UC_ARM_REG_PC);
    if (number == EXCEPTION_BREAKPOINT)
        fault_raise(uc, GUEST_SIGTRAP, pc, "a breakpoint at 0x%x", pc);
    else
        fault_raise(uc, GUEST_SIGILL, pc, "processor exception %u at 0x%x", number, pc);
}

static bool on_bad_instruction(uc_engine *uc, void *unused)
{
    (void)unused;
    uint32_t pc = get_register(uc, UC_ARM_REG_PC), word = 0;
    uc_mem_read(uc, pc, &word, sizeof word);
    fault_raise(uc, GUEST_SIGILL, pc, "instruction 0x%08x at 0x%x %s", word, pc,
                (word & 0x0c000000) == 0x0c000000
                    ? "is for a coprocessor, and none is supported, not even CP0"
                    : "is undefined on ARMv5TE");
    return false;
}

static bool on_bad_access(uc_engine *uc, uc_mem_type type, uint64_t at, int size, int64_t value, void *unused)
{
    (void)size, (void)value, (void)unused;
    uint32_t address = (uint32_t)at;
    if (type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT)
        fault_raise(uc, GUEST_SIGSEGV, address, "a jump to 0x%x, where there is no instruction", address);
    else
        fault_raise(uc, GUEST_SIGSEGV, address, "a %s 0x%x, %s, by the code after 0x%x",
                    type == UC_MEM_READ_UNMAPPED ? "read of" : "write to", address,
                    type == UC_MEM_WRITE_PROT ? "which is read-only" : "where there is no memory",
                    model_place());
    return false;
}

static void exit_if_abandoned(int signal)
{
    (void)signal;
    int interrupted_errno = errno;
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) > 0 || getppid() != parent)
        _exit(1);
    errno = interrupted_errno;
}

/* A guest in an endless loop never meets the end of its input, so a timer looks once a second. The sandbox
 * allows no thread, and PR_SET_PDEATHSIG would fire as soon as the parent's spawning thread ended.
 */
static void watch_parent(void)
{
    const struct sigaction action = {.sa_handler = exit_if_abandoned, .sa_flags = SA_RESTART};
    const struct itimerval every_second = {.it_interval.tv_sec = 1, .it_value.tv_sec = 1};
    parent = getppid();
    if (sigaction(SIGALRM, &action, NULL) != 0 || setitimer(ITIMER_REAL, &every_second, NULL) != 0)
        give_up("the emulator can't start a timer: %m");
}

int main(int argc, char **argv)
{
    uc_engine *uc;
    uc_hook hook;

    if (probe_open(argc, argv) != 2)
        give_up("usage: xscale IMAGE");
    watch_parent();

    require(uc_open(UC_ARCH_ARM, UC_MODE_ARM, &uc));
    require(uc_ctl_set_cpu_model(uc, UC_CPU_ARM_PXA255));
    image program = image_load(uc, argv[1]);
    linux_start(uc, &program);
    model_attach(uc, &program);
    alignment_attach(uc, &program);
    require(uc_hook_add(uc, &hook, UC_HOOK_INTR, on_exception, NULL, 1, 0));
    require(uc_hook_add(uc, &hook, UC_HOOK_INSN_INVALID, on_bad_instruction, NULL, 1, 0));
    require(uc_hook_add(uc, &hook, UC_HOOK_MEM_INVALID, on_bad_access, NULL, 1, 0));

    /* The program, and then at most one signal handler. No instruction lies at the address to run until. */
    uint32_t pc = program.entry;
    for (bool handling = false;; handling = true) {
        uc_err error = uc_emu_start(uc, pc, UINT32_MAX, 0, 0);
        fault taken = fault_take();
        if (!taken.signal)
            give_up("the processor stopped at 0x%x: %s", get_register(uc, UC_ARM_REG_PC), uc_strerror(error));
        if (handling)
            return 128 + taken.signal;
        pc = linux_deliver(uc, taken);
    }
}
