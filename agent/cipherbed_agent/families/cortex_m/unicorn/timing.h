/* The cycle models of the Cortex-M0+ and M4, with no wait states. docs/cortex-m.md has the rules' sources. */
#ifndef TIMING_H
#define TIMING_H

#include "decode.h"

typedef struct {
    /* Of the next instruction. It does not run if IT skips it. */
    unsigned (*instruction)(uint32_t pc, const instruction *one, bool runs);
    /* What a taken branch adds. */
    unsigned (*jump)(const instruction *from, uint32_t to, const instruction *target);
} cycle_model;

extern const cycle_model M0_PLUS_MODEL, M4_MODEL;

/* What these add on an M4. */
unsigned division_cycles(uint32_t dividend, uint32_t divisor, bool is_signed);
unsigned unaligned_cycles(uint32_t address, unsigned bytes);

#endif
