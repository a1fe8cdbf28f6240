#include "stack.h"

#include "calls.h"
#include "linux.h"
#include "platform.h"

/* The guard is address space only. It is wide so that a large frame can't step over it. */
enum { STACK_BYTES = 256 << 10, GUARD_BYTES = 16 << 20 };

/* More than cb_empty_entry takes at any optimisation level, and than one push reaches below sp. */
enum { SMALL_FRAME_BYTES = 64 };

enum { SP = 13 };

uint8_t *cb_stack_top;

static bool overflowed(uintptr_t address, uintptr_t sp)
{
    uintptr_t bottom = (uintptr_t)cb_stack_top - STACK_BYTES;
    return address < bottom && (address >= bottom - GUARD_BYTES || address >= sp - SMALL_FRAME_BYTES);
}

static void on_fault(int signal, const linux_signal_info *info, const linux_context *context)
{
    cb_announce(signal == SIGNAL_SEGV && overflowed(info->address, context->registers[SP]));
    linux_exit(128 + signal);
}

static bool catch_faults(void)
{
    static const uint8_t signals[] = {SIGNAL_ILL, SIGNAL_TRAP, SIGNAL_ABRT,
                                      SIGNAL_BUS, SIGNAL_FPE,  SIGNAL_SEGV};
    static const linux_action action = {.handler = on_fault, .flags = SA_SIGINFO | SA_ONSTACK};
    static uint64_t room[1024];
    static const linux_stack stack = {.base = room, .size = sizeof room};

    for (size_t i = 0; i < sizeof signals; i++)
        if (linux_rt_sigaction(signals[i], &action, NULL, sizeof action.mask) != 0)
            return false;
    return linux_sigaltstack(&stack, NULL) == 0;
}

bool cb_stack_setup(void)
{
    /* One page above the stack stays closed too, for an entry that runs off the end of a local array. */
    uint8_t *guard = linux_mmap2(NULL, GUARD_BYTES + STACK_BYTES + 4096, PROT_NONE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if ((uintptr_t)guard % 4096 != 0) /* -errno */
        return false;
    cb_stack_top = guard + GUARD_BYTES + STACK_BYTES;
    return linux_mprotect(guard + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) == 0 && catch_faults();
}

/* All of `bytes` is searched, from below: a frame may leave any amount of itself untouched. */
static size_t depth(cb_entry entry, uint8_t paint, size_t bytes)
{
    if (cb_modelled) {
        cb_model_paint(paint);
        cb_call_on_stack(entry, cb_stack_top);
        return cb_model_depth(paint);
    }
    uint32_t word = paint * UINT32_C(0x01010101);
    cb_paint(cb_stack_top - bytes, cb_stack_top, word);
    cb_call_on_stack(entry, cb_stack_top);
    const uint8_t *lowest = cb_skip_paint(cb_stack_top - bytes, cb_stack_top, word);
    while (lowest < cb_stack_top && *lowest == paint)
        lowest++;
    return (size_t)(cb_stack_top - lowest);
}

void cb_platform_paint(cb_entry entry, uint8_t paint, cb_cost *cost)
{
    size_t baseline = depth(cb_empty_entry, paint, SMALL_FRAME_BYTES);
    size_t used = depth(entry, paint, STACK_BYTES);
    cost->ticks = used > baseline ? used - baseline : 0;
}

void cb_platform_call(cb_entry entry)
{
    cb_call_on_stack(entry, cb_stack_top);
}

/* An entry that touches the guard never returns: on_fault reports it. */
bool cb_platform_guard_broken(void)
{
    return false;
}
