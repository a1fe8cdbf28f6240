/* What ARMv5TE instructions cost on an XScale core. docs/pxa255.md has the rules and their sources. */
#ifndef TIMING_H
#define TIMING_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FLOW_NONE,
    FLOW_PREDICTED, /* B and BL */
    FLOW_COMPUTED,  /* any other write to pc */
    FLOW_SYSTEM,    /* SVC */
} flow;

/* Straight-line code, up to and including the first instruction that may change pc. */
typedef struct {
    uint32_t words;
    uint32_t cycles; /* if the last instruction falls through, or is rightly predicted */
    uint8_t penalty; /* cycles more if it doesn't, or isn't */
    uint8_t flow;
    bool always; /* the last instruction has no condition */
} stretch;

/* The stretch that begins at `code`, entered with no result outstanding. It ends after `most` words at last.
 */
stretch timing_of(const uint32_t *code, uint32_t most);

typedef enum {
    CLASS_PRELOAD,
    CLASS_CALL_THUMB, /* BLX to a label */
    CLASS_EXCHANGE,   /* BX, and BLX to a register */
    CLASS_BRANCH,
    CLASS_MULTIPLY,
    CLASS_HALFWORD_MULTIPLY,
    CLASS_MISCELLANEOUS, /* CLZ, the saturating sums, and moves to and from the status register */
    CLASS_DATA,
    CLASS_TRANSFER,       /* words and bytes */
    CLASS_OTHER_TRANSFER, /* halfwords, signed bytes, pairs and SWP */
    CLASS_TRANSFER_MANY,
    CLASS_SYSTEM, /* SVC; or a coprocessor's instruction, which faults */
} instruction_class;

instruction_class class_of(uint32_t word);

/* LDRD or STRD. */
static inline bool is_doubleword(uint32_t word)
{
    return (word & 0x0e1000d0) == 0x000000d0;
}

#endif
