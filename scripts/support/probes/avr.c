/* Entries that behave and misbehave in known ways. avr.S has those whose every cycle counts. */
#include <avr/wdt.h>

#include "harness.h"

void cb_push(void);

void cb_entry_hang(void)
{
    for (;;) {
    }
}

void cb_entry_halt(void)
{
    __asm__ volatile("cli\n\tsleep\n\trjmp .-2");
}

void cb_entry_restart(void)
{
    __asm__ volatile("jmp 0");
}

void cb_entry_watchdog(void)
{
    wdt_enable(WDTO_15MS);
    cb_entry_hang();
}

void cb_entry_wild_write(void)
{
    *(volatile uint8_t *)0xfff0 = 1;
}

void cb_entry_wild_jump(void)
{
    ((cb_entry)0x3000)();
}

/* The last byte that elpm can name lies far outside any chip's flash. */
void cb_entry_wild_flash_read(void)
{
#ifdef RAMPZ
    cb_status = pgm_read_byte_far(0xffffffUL);
#else
    cb_status = pgm_read_byte(0xffff);
#endif
}

void cb_entry_recurse(void)
{
    __asm__ volatile("1: push __zero_reg__\n\trcall 1b");
}

/* Overflow as deep as argument 0 says, and never come back to tell. */
void cb_entry_push_and_hang(void)
{
    cb_push();
    cb_entry_hang();
}

/* A table that looks like a skip over adiw must still read as it was written. */
void cb_entry_table(void)
{
    static const uint16_t table[] CB_ROM __attribute__((aligned(2))) = {0xfd20, 0x960f};
    cb_status = (int16_t)cb_rom16(&table[1]);
}

/* How deep anything has written since a call painted the stack with argument 0. */
void cb_entry_depth(void)
{
    extern uint8_t __heap_start[];
    const volatile uint8_t *byte = __heap_start;
    while (*byte == (uint8_t)cb_current.argument[0])
        byte++;
    cb_status = (int16_t)(RAMEND + 1 - (uint16_t)byte);
}
