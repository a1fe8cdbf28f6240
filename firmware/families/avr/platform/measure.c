/* Cycles, stack depth and the stack guard. docs/measuring.md has the method. */
#include "measure.h"

#include "calls.h"
#include "platform.h"

enum { GUARD_BYTES = 32, GUARD_PATTERN = 0xc3 };

/* As a timed call's third argument: the code may mask interrupts, so the timer must do without them. */
#define WITHOUT_INTERRUPTS UINT32_C(0x434c4921)

volatile uint32_t cb_avr_overflows;

/* The linker puts .noinit above all other data, and start-up leaves it as the reset found it. */
static volatile uint8_t guard[GUARD_BYTES] __attribute__((section(".noinit")));

static uint16_t cycles_per_overflow; /* 65,536 less the handler's own */
static uint8_t empty_cycles;
static uint8_t empty_stack;

bool cb_avr_arm_guard(void)
{
    bool broken = false;
    for (uint8_t i = 0; i < GUARD_BYTES; i++) {
        /* Zeros prove nothing: the old Arduino bootloader clears its own variables, which may lie here. */
        uint8_t found = guard[i];
        if (found != GUARD_PATTERN && found != 0)
            broken = true;
        guard[i] = GUARD_PATTERN;
    }
    return broken;
}

bool cb_platform_guard_broken(void)
{
    for (uint8_t i = 0; i < GUARD_BYTES; i++)
        if (guard[i] != GUARD_PATTERN)
            return true;
    return false;
}

void cb_avr_calibrate(void)
{
    uint16_t bare = (uint16_t)cb_avr_timed(cb_avr_return);
    cycles_per_overflow = (uint16_t)(CB_DELAY_CYCLES + bare - cb_avr_timed(cb_avr_delay));
    empty_cycles = (uint8_t)cb_avr_timed(cb_empty_entry);

    /* Twice, since a byte of the return address may equal one paint. */
    uint8_t first = (uint8_t)cb_avr_painted(cb_empty_entry, 0x55);
    uint8_t second = (uint8_t)cb_avr_painted(cb_empty_entry, 0xaa);
    empty_stack = first > second ? first : second;
}

void cb_platform_call(cb_entry entry)
{
    entry();
}

/* A timed call's request may name a pin: the port, counting A as 1, above three bits for the pin's number. */
static __attribute__((noinline)) void set_trigger(bool high)
{
#ifdef __AVR_ATmega128__
    static const uint8_t ports[] CB_ROM = {0x3b, 0x38, 0x35, 0x32, 0x23, 0x62, 0x65};
#else
    static const uint8_t ports[] CB_ROM = {0x22, 0x25, 0x28, 0x2b, 0x2e, 0x31, 0x34};
#endif
    uint8_t place = (uint8_t)((cb_current.paint >> 3) - 1);
    if (place >= sizeof ports)
        return;
    volatile uint8_t *port = (volatile uint8_t *)(uintptr_t)cb_rom8(&ports[place]);
    uint8_t bit = (uint8_t)(1 << (cb_current.paint & 7));
    port[-1] |= bit; /* the direction register */
    *port = high ? *port | bit : *port & (uint8_t)~bit;
}

/* In 16-bit limbs, since 64-bit arithmetic would cost more stack than the rest of the harness. */
static __attribute__((noinline)) void store_cycles(cb_cost *cost, uint32_t count)
{
    typedef uint16_t __attribute__((may_alias)) limb;
    limb *ticks = (limb *)&cost->ticks;
    uint32_t overflows = cb_avr_overflows;

    /* The bias keeps `low` positive where the count has just wrapped and the low limb of `overflows` too. */
    uint32_t low = (uint32_t)(uint16_t)overflows * cycles_per_overflow + count + 0x10000 - empty_cycles;
    uint32_t high = (uint32_t)(uint16_t)(overflows >> 16) * cycles_per_overflow + (low >> 16) - 1;
    ticks[0] = (uint16_t)low;
    ticks[1] = (uint16_t)high;
    ticks[2] = (uint16_t)(high >> 16);
}

/* Each count is right to within one step, which is less than half the range of the next finer one. */
static __attribute__((noinline)) uint32_t masked_cycles(uint32_t counts)
{
    uint32_t steps = counts >> 16 << 4;
    steps += (uint32_t)(int8_t)((uint8_t)(counts >> 8) - (uint8_t)steps);
    uint32_t cycles = steps << 6;
    return cycles + (uint32_t)(int8_t)((uint8_t)counts - (uint8_t)cycles);
}

void cb_platform_time(cb_entry entry, cb_cost *cost)
{
    bool masked = cb_current.argument[2] == WITHOUT_INTERRUPTS;
    cb_avr_overflows = 0;
    set_trigger(true);
    uint32_t count = masked ? cb_avr_timed_masked(entry) : cb_avr_timed(entry);
    set_trigger(false);
    /* An overflow reads as more than the limit that such a call has. The empty entry needs only Timer0. */
    if (masked)
        count = masked_cycles(count) - (uint8_t)cb_avr_timed_masked(cb_empty_entry) + empty_cycles;
    store_cycles(cost, count);
}

void cb_platform_paint(cb_entry entry, uint8_t paint, cb_cost *cost)
{
    uint16_t used = cb_avr_painted(entry, paint);
    if (used == 0)
        guard[0] = (uint8_t)~GUARD_PATTERN;
    else if (used > empty_stack)
        cost->ticks = used - empty_stack;
}
