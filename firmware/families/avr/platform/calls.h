/* The routines of calls.S, whose every cycle and byte of stack matters. */
#ifndef CB_AVR_CALLS_H
#define CB_AVR_CALLS_H

/* Long enough for Timer1 to overflow once, and not twice. */
#define CB_DELAY_CYCLES 70000

#ifndef __ASSEMBLER__
#include "harness.h"

/* Overflows of Timer1 that the handler served. */
extern volatile uint32_t cb_avr_overflows;

/* Call `entry` under Timer1. Returns the timer's count, plus 65,536 if an overflow was still pending. */
uint32_t cb_avr_timed(cb_entry entry);

/* Call `entry` under three timers that need no interrupt. From its low byte up, the result has the counts of
 * single cycles and of 64, and 16 bits for the count of 1024. Its top byte is 0xff if that has overflowed.
 */
uint32_t cb_avr_timed_masked(cb_entry entry);

/* Call `entry` on a painted stack. Returns the bytes that it used, or 0 if no paint was left. */
uint16_t cb_avr_painted(cb_entry entry, uint8_t paint);

/* The first takes exactly CB_DELAY_CYCLES longer than the second. */
void cb_avr_delay(void);
void cb_avr_return(void);
#endif

#endif
