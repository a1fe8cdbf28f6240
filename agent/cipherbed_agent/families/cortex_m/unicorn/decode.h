/* Thumb instructions, in the detail that the cycle model and the leak checker need. libunicorn runs them, and
 * refuses the undefined ones. The encodings are those of the ARMv7-M Architecture Reference Manual, A5 and
 * A6.
 */
#ifndef DECODE_H
#define DECODE_H

#include <stdbool.h>
#include <stdint.h>

#include "arm.h"

/* After r0 to r15 come s0 to s31, the GE flags, and the FPU's status. NONE reads as zero. */
enum { S0 = 16, GE_FLAGS = S0 + 32, FPSCR, NONE, REGISTERS };

typedef enum {
    NO_EFFECT,      /* a hint or a barrier */
    DATA,           /* d = n `operation` (m, shifted; or the immediate) */
    FIELD,          /* the bits of m, shifted, that the immediate selects: put into n, or added to it */
    REVERSE,        /* of the bytes or bits of m */
    COPY_TWO,       /* d = m, and d2 = n */
    COMPUTE,        /* any bit of `writes` that the immediate selects may depend on any bit of `reads` */
    DIVIDE,         /* d = n / m */
    LOAD,           /* d, and d2 after it; at n and (m, shifted; or the immediate) */
    STORE,          /* the same */
    LOAD_MANY,      /* the registers `writes`, at n */
    STORE_MANY,     /* the registers `reads`, at n */
    BRANCH,         /* a conditional one goes as far as the immediate says */
    COMPARE_BRANCH, /* on whether n is zero */
    EXCHANGE,       /* a branch to m */
    IF_THEN,        /* the immediate is the new ITSTATE */
    READ_SPECIAL,   /* d = the special register that the immediate names */
    WRITE_SPECIAL,  /* that register = n */
} instruction_type;

/* As 32-bit instructions number them. A move is an ORR with no n, and a comparison has no d. */
enum { AND, BIC, ORR, ORN, EOR, PKH = 6, ADD = 8, ADC = 10, SBC, SUB = 13, RSB };
enum { REV, REV16, RBIT, REVSH };
enum { FLAGS_NEVER, FLAGS_ALWAYS, FLAGS_OUTSIDE_IT };
enum { LAST_APSR = 3, CONTROL = 20 };

typedef struct {
    uint8_t size; /* 2 or 4 bytes */
    uint8_t type, operation, sets_flags, condition;
    uint8_t d, d2, n, m;
    uint8_t shift, places, by; /* `by` is a register that has the places */
    uint8_t bytes;             /* of each load or store */
    uint8_t extra_cycles;      /* on an M4, beside those that its type takes */
    bool is_signed, subtracts, offsets_first, writes_back, links, must_be_aligned;
    bool is_thumb2; /* ARMv6-M does not have it */
    bool uses_fpu;
    uint32_t immediate;
    uint64_t reads, writes; /* Neither has a base register that is written back. */
} instruction;

instruction decode(uint16_t first, uint16_t second);

/* ---- For the decoder's own files ---- */

void decode_wide(instruction *one, uint32_t word);

static inline unsigned field(uint32_t word, unsigned lowest, unsigned bits)
{
    return word >> lowest & ((1u << bits) - 1);
}

static inline uint64_t mask_of(unsigned number)
{
    return number == NONE ? 0 : UINT64_C(1) << number;
}

static inline void set_operands(instruction *one, instruction_type type, unsigned d, unsigned n, unsigned m)
{
    one->type = (uint8_t)type;
    one->d = (uint8_t)d;
    one->n = (uint8_t)n;
    one->m = (uint8_t)m;
    if (type == COMPUTE || type == FIELD)
        one->immediate = UINT32_MAX;
}

/* As an instruction's own bits give it: 0 places stand for 32, or for RRX. */
static inline void set_shift(instruction *one, unsigned type, unsigned places)
{
    one->shift = (uint8_t)(type == ROR && !places ? RRX : type);
    one->places = (uint8_t)(places || type == LSL ? places : type == ROR ? 1 : 32);
}

#endif
