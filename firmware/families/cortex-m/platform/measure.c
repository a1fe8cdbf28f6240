/* Cycles, stack depth and the stack guard. docs/cortex-m.md has the method. */
#include "calls.h"
#include "chip.h"

enum { GUARD_BYTES = 32 };
static const uint32_t GUARD_PATTERN = 0xc3c3c3c3;

/* More than cb_empty_entry takes at any optimisation level. */
enum { SMALL_FRAME_BYTES = 16 };

static uint8_t *stack_bottom(void)
{
    return (uint8_t *)((uintptr_t)cb_ram_start + GUARD_BYTES);
}

static uint8_t *stack_top(void)
{
    return (uint8_t *)((uintptr_t)__data_start & ~(uintptr_t)15);
}

/* An image that is too large for the board runs only in the inspector, and has its variables here. */
void cb_arm_guard(void)
{
    if (stack_top() >= stack_bottom())
        cb_paint(cb_ram_start, stack_bottom(), GUARD_PATTERN);
}

bool cb_platform_guard_broken(void)
{
    return cb_skip_paint(cb_ram_start, stack_bottom(), GUARD_PATTERN) != stack_bottom();
}

void cb_platform_call(cb_entry entry)
{
    cb_call_on_stack(entry, stack_top());
}

/* SysTick gives the low 24 bits exactly. The steps are right to far less than that, and give the rest. */
static uint64_t cycles_of(cb_entry entry)
{
    const uint32_t before = cb_chip_steps();
    const uint32_t low = cb_call_on_stack(entry, stack_top());
    const uint64_t roughly = (uint64_t)(cb_chip_steps() - before) * CB_STEP_CYCLES;
    return roughly + (uint64_t)((int32_t)((low - (uint32_t)roughly) << 8) >> 8);
}

/* A timed call's request may name a pin, counted from 1. */
static void set_trigger(bool high)
{
    if (cb_current.paint)
        cb_chip_set_pin(cb_current.paint - 1u, high);
}

void cb_platform_time(cb_entry entry, cb_cost *cost)
{
    const uint64_t baseline = cycles_of(cb_empty_entry);
    set_trigger(true);
    const uint64_t cycles = cycles_of(entry);
    set_trigger(false);
    cost->ticks = cycles > baseline ? cycles - baseline : 0;
}

/* It is searched from below: a frame may leave any amount of itself untouched. */
static size_t depth(cb_entry entry, uint8_t paint, uint8_t *bottom)
{
    const uint32_t word = paint * UINT32_C(0x01010101);
    cb_paint(bottom, stack_top(), word);
    cb_call_on_stack(entry, stack_top());
    const uint8_t *lowest = cb_skip_paint(bottom, stack_top(), word);
    while (lowest < stack_top() && *lowest == paint)
        lowest++;
    return (size_t)(stack_top() - lowest);
}

void cb_platform_paint(cb_entry entry, uint8_t paint, cb_cost *cost)
{
    const size_t baseline = depth(cb_empty_entry, paint, stack_top() - SMALL_FRAME_BYTES);
    const size_t used = depth(entry, paint, stack_bottom());
    cost->ticks = used > baseline ? used - baseline : 0;
}
