/* The inspector on the host, linked with the code in the harness's place:  IMAGE SCRIPT REPORTS
 *
 * It does not decode instructions, so it follows no secret. Wrong writes show as changes to the arena.
 */
#define _GNU_SOURCE
#include "inspector.h"

#include <err.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>

#include "harness.h"

/* A cycle limit needs a clock. The agent assumes the same one. */
enum { CYCLES_PER_MICROSECOND = 500, SPARE_SECONDS = 1, STEPPING_SECONDS = 60 };

cb_request cb_current;
int16_t cb_status;

static time_t call_seconds;
static volatile clock_t call_began;

static void limit_time(time_t seconds)
{
    setitimer(ITIMER_PROF, &(const struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

static void start_clock(void)
{
    limit_time(call_seconds);
    call_began = clock();
}

void machine_read(uint32_t address, uint8_t *data, uint32_t length)
{
    memcpy(data, (const void *)(uintptr_t)address, length);
}

void machine_write(uint32_t address, const uint8_t *data, uint32_t length)
{
    memcpy((void *)(uintptr_t)address, data, length);
}

void machine_mark(uint32_t address, uint32_t length, uint8_t secrets)
{
    (void)address, (void)length, (void)secrets;
}

void machine_region(region_type type, uint32_t start, uint32_t length)
{
    (void)type, (void)start, (void)length;
}

#ifdef __x86_64__
/* Returns 0, or the place from 1 of a saved register that the entry changed (System V ABI, 3.2.1). */
unsigned cb_call_and_compare(cb_entry entry);
__asm__(".pushsection .text.cb_call_and_compare, \"ax\"\n"
        "cb_call_and_compare:\n"
        "    .set .Lplace, 0\n"
        "    .irp saved, rbx, rbp, r12, r13, r14, r15\n"
        "    .set .Lplace, .Lplace + 1\n"
        "    push %\\saved\n"
        "    mov $-0x5ac3e100 + .Lplace, %\\saved\n"
        "    .endr\n"
        "    push %rax\n"
        "    call *%rdi\n"
        "    pop %rax\n"
        "    xor %eax, %eax\n"
        "    .irp saved, r15, r14, r13, r12, rbp, rbx\n"
        "    mov $.Lplace, %ecx\n"
        "    cmp $-0x5ac3e100 + .Lplace, %\\saved\n"
        "    cmovne %ecx, %eax\n"
        "    pop %\\saved\n"
        "    .set .Lplace, .Lplace - 1\n"
        "    .endr\n"
        "    ret\n"
        ".popsection");

/* With the trap flag set, the CPU raises SIGTRAP after each instruction. That is slow, so it is done only for
 * the first instructions of a call, and its time does not count against the call's limits.
 */
enum { TRAP_FLAG = 0x100, MAX_STEPS = 50000 };
static volatile greg_t first_stack_pointer, deepest_stack_pointer, steps;

void cb_call_stepping(cb_entry entry);
__asm__(".pushsection .text.cb_call_stepping, \"ax\"\n"
        "cb_call_stepping:\n"
        "    push %rbp\n"
        "    mov %rsp, %rbp\n"
        "    and $-64, %rsp\n"
        "    pushf\n"
        "    orq $0x100, (%rsp)\n"
        "    popf\n"
        "    call *%rdi\n"
        "    pushf\n"
        "    andq $~0x100, (%rsp)\n"
        "    popf\n"
        "    leave\n"
        "    ret\n"
        ".popsection");

static bool take_step(ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    if (steps++ == 0)
        first_stack_pointer = deepest_stack_pointer = registers[REG_RSP];
    if (registers[REG_RSP] < deepest_stack_pointer)
        deepest_stack_pointer = registers[REG_RSP];
    if (steps == MAX_STEPS) {
        registers[REG_EFL] &= ~TRAP_FLAG;
        start_clock();
    }
    return true;
}

static void call_entry(cb_entry entry, bool watched, FILE *report)
{
    if (watched) {
        steps = 0;
        limit_time(STEPPING_SECONDS);
        cb_call_stepping(entry);
        if (steps < MAX_STEPS)
            start_clock();
        fprintf(report, ",\"stack_bytes\":%lld", first_stack_pointer - deepest_stack_pointer);
        return;
    }
    static const char *const names[] = {"", "rbx", "rbp", "r12", "r13", "r14", "r15"};
    unsigned changed = cb_call_and_compare(entry);
    if (changed)
        inspector_stop("convention", (place){0, 0}, 0, "%s is changed on return", names[changed]);
    fputs(",\"convention\":true", report);
}
#else
static bool take_step(ucontext_t *context)
{
    (void)context;
    return false;
}

static void call_entry(cb_entry entry, bool watched, FILE *report)
{
    (void)watched, (void)report;
    entry();
}
#endif

uint64_t machine_call(const call *request, FILE *report)
{
    call_seconds = (time_t)(request->cycle_limit / CYCLES_PER_MICROSECOND / 1000000) + SPARE_SECONDS;
    start_clock();
    call_entry((cb_entry)(uintptr_t)request->entry, request->watched, report);
    return (uint64_t)(clock() - call_began) * CYCLES_PER_MICROSECOND;
}

static place place_of(const ucontext_t *context)
{
#if defined(__x86_64__)
    uint64_t pc = (uint64_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    uint64_t pc = context->uc_mcontext.pc;
#else
    uint64_t pc = 0;
    (void)context;
#endif
    return (place){pc >> 32 ? 0 : (uint32_t)pc, 0};
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (number == SIGTRAP && info->si_code == TRAP_TRACE && take_step(context))
        return;
    if (number == SIGPROF)
        inspector_stop("timeout", place_of(context), 0, "the call did not return in time");
    if (number == SIGSEGV && info->si_code != SI_KERNEL)
        inspector_stop("crash", place_of(context), 0, "an access to 0x%llx, which is not allowed (SIGSEGV)",
                       (unsigned long long)(uintptr_t)info->si_addr);
    inspector_stop("crash", place_of(context), 0, "the signal %d (%s)", number, strsignal(number));
}

int main(int argc, char **argv)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGPROF};
    static uint8_t handler_stack[1 << 16];
    const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};

    if (argc != 3)
        errx(2, "usage: IMAGE SCRIPT REPORTS");
    inspector_open(argv[2]);
    sigaltstack(&(const stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
    inspector_run(argv[1]);
}
