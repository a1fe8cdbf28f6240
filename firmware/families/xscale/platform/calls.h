/* Calls of an entry on another stack. They survive an entry that loses sp or the registers it should keep. */
#ifndef CB_CALLS_H
#define CB_CALLS_H

#include "harness.h"

typedef struct {
    uint64_t cycles, instructions;
} cb_counts;

void cb_call_on_stack(cb_entry entry, void *stack_top);

/* Only the emulator serves this one. The counts include a constant few for the call itself. */
void cb_call_under_model(cb_entry entry, void *stack_top, cb_counts *counts);

/* The emulator's too: it paints and searches the whole stack far sooner than it could run the loops below. */
void cb_model_paint(uint8_t paint);
size_t cb_model_depth(uint8_t paint);

/* For whole multiples of 32 bytes, at least one. The search returns the first 32 that differ, or `end`. */
void cb_paint(uint8_t *start, const uint8_t *end, uint32_t word);
const uint8_t *cb_skip_paint(const uint8_t *start, const uint8_t *end, uint32_t word);

#endif
