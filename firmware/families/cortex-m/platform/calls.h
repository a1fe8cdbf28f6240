/* Calls on a stack of their own, and the painting of that stack. */
#ifndef CB_CALLS_H
#define CB_CALLS_H

#include "harness.h"

/* From the linker. Calls have the RAM between these two. */
extern uint8_t cb_ram_start[], __data_start[];

/* Returns the cycles that it took, and a few of its own, modulo 2^24. */
uint32_t cb_call_on_stack(cb_entry entry, void *stack_top);

/* Both ends are multiples of 16. The second gives the first 16 bytes that are not all paint, or `end`. */
void cb_paint(uint8_t *start, uint8_t *end, uint32_t paint);
uint8_t *cb_skip_paint(uint8_t *start, uint8_t *end, uint32_t paint);

void cb_arm_guard(void);

#endif
