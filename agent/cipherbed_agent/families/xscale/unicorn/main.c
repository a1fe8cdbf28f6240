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

static pid_t parent;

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
    if (probe_open(argc, argv) != 2)
        give_up("usage: xscale IMAGE");
    watch_parent();

    image program;
    uc_engine *uc = linux_open(argv[1], &program);
    model_attach(uc, &program);
    alignment_attach(uc, &program);

    /* The program, and then at most one signal handler. No instruction lies at the address to run until. */
    uint32_t pc = program.entry;
    for (bool handling = false;; handling = true) {
        uc_err error = uc_emu_start(uc, pc, UINT32_MAX, 0, 0);
        fault taken = fault_take();
        if (!taken.signal)
            give_up("the processor stopped at 0x%x: %s", get_register(uc, UC_ARM_REG_PC), uc_strerror(error));
        probe_code_fault(taken.place, false, taken.text);
        if (handling)
            return 128 + taken.signal;
        pc = linux_deliver(uc, taken);
    }
}
