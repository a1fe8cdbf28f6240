/* The host as a board: a Linux process that serves the link on its standard input and output. */
#define _GNU_SOURCE
#include "batch.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 20, GUARD_BYTES = 16 << 20, MIN_BATCH_NANOSECONDS = 50000 };

/* Entries run on a stack of their own, above pages that can't be touched. */
static uint8_t *guard, *stack;
static uint64_t least_batch;
static cb_entry pending_entry;
static cb_cost *pending_cost;

uint8_t cb_platform_get(void)
{
    int byte = getchar_unlocked();
    if (byte == EOF)
        _exit(0);
    return (uint8_t)byte;
}

void cb_platform_put(uint8_t byte)
{
    putchar_unlocked(byte);
}

void cb_platform_flush(void)
{
    fflush(stdout);
}

uint64_t cb_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void run_on_stack(cb_entry function)
{
#ifdef __SANITIZE_ADDRESS__
    function(); /* AddressSanitizer loses track of a stack that it didn't make */
#else
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    callee.uc_link = &caller;
    makecontext(&callee, function, 0);
    swapcontext(&caller, &callee);
#endif
}

void cb_platform_call(cb_entry entry)
{
    run_on_stack(entry);
}

static void time_pending(void)
{
    cb_time_batch(pending_entry, least_batch, pending_cost);
}

void cb_platform_time(cb_entry entry, cb_cost *cost)
{
    pending_entry = entry;
    pending_cost = cost;
    run_on_stack(time_pending);
}

/* Coming back, the C library uses a little of the stack itself, so the entry starts well below that. */
static void call_pending_lower(void)
{
    volatile uint8_t gap[1024];
    gap[0] = 0;
    pending_entry();
    (void)gap[0];
}

/* In memory alone. Left in a register, the entry might push it, and that would look like untouched stack. */
static volatile uint8_t paint;

static size_t depth(cb_entry entry)
{
    size_t untouched = 0;
    memset(stack, paint, STACK_BYTES);
    pending_entry = entry;
    run_on_stack(call_pending_lower);
    while (untouched < STACK_BYTES && stack[untouched] == paint)
        untouched++;
    return STACK_BYTES - untouched;
}

void cb_platform_paint(cb_entry entry, uint8_t requested, cb_cost *cost)
{
    paint = requested ^ 0x66; /* our callers may still hold the requested byte */
    size_t baseline = depth(cb_empty_entry);
    size_t used = depth(entry);
    cost->ticks = used > baseline ? used - baseline : 0;
}

bool cb_platform_guard_broken(void)
{
    return false; /* touching it ends the process: see on_fault */
}

#ifndef __SANITIZE_ADDRESS__
static void on_fault(int signal_number, siginfo_t *info, void *context)
{
    const uint8_t *address = info->si_addr;
    (void)context;
    if (address >= guard && address < stack) {
        cb_announce(true);
        _exit(1);
    }
    raise(signal_number); /* with the default action, by SA_RESETHAND */
}

static void catch_stack_overflow(void)
{
    static uint8_t handler_stack[1 << 16];
    const stack_t alternate = {.ss_sp = handler_stack, .ss_size = sizeof handler_stack};
    const struct sigaction action = {.sa_sigaction = on_fault,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaltstack(&alternate, NULL);
    sigaction(SIGSEGV, &action, NULL);
}
#endif

int main(void)
{
    /* An entry that hangs must not outlive the agent, nor one that crashes leave a core file. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(const struct rlimit){0, 0});

    guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE)) {
        perror("fault: no memory for a stack");
        return 1;
    }
    stack = guard + GUARD_BYTES;
#ifndef __SANITIZE_ADDRESS__
    catch_stack_overflow();
#endif

    least_batch = cb_least_batch();
    if (least_batch < MIN_BATCH_NANOSECONDS)
        least_batch = MIN_BATCH_NANOSECONDS;
    cb_serve(false);
}
