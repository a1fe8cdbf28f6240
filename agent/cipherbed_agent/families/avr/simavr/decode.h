/* AVR instructions, as the AVR Instruction Set Manual encodes and times them. */
#ifndef DECODE_H
#define DECODE_H

#include <stdbool.h>
#include <stdint.h>

#include <simavr/sim_avr.h>

typedef enum {
    OP_OTHER, /* it changes no register and no flag */
    OP_MOVE,
    OP_MOVE_PAIR,
    OP_ADD,
    OP_SUBTRACT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_COMPLEMENT,
    OP_NEGATE,
    OP_COUNT, /* INC and DEC, with 1 or 255 as the constant */
    OP_SWAP,
    OP_SHIFT_SIGNED,
    OP_SHIFT,
    OP_ADD_PAIR, /* ADIW, and SBIW with a negative constant */
    OP_MULTIPLY,
    OP_SET_FLAG,
    OP_BIT_TO_FLAG,
    OP_FLAG_TO_BIT,
    OP_SET_IO_BIT,
    OP_LOAD,
    OP_STORE,
    OP_LOAD_FLASH,
    OP_BRANCH,
    OP_SKIP_IF_EQUAL,
    OP_SKIP_ON_BIT, /* `d` is a data address: a register's, or an I/O register's */
    OP_JUMP,
    OP_CALL,
    OP_RETURN,
} operation;

typedef struct {
    uint8_t operation;
    uint8_t bytes, cycles; /* if it neither branches nor skips; a call's and a return's cycles are left out */
    uint8_t d, r;          /* registers. A load or a store has its data in `d` */
    uint8_t bit;
    uint8_t pointer; /* R_XL, R_YL, R_ZL or R_SPL; 0 if `constant` is the whole address */
    int8_t step;     /* added to the pointer: before the access if negative, or else after it */
    bool immediate;  /* `constant` stands for `r` */
    bool carries, compares;
    bool extended;    /* ELPM */
    int32_t constant; /* or a displacement, or a target's address */
} instruction;

instruction decode(const avr_t *avr, uint32_t pc);

/* Of a load or a store that is about to run: in the data space, or in flash for OP_LOAD_FLASH. */
uint32_t address_of(const avr_t *avr, const instruction *one);

static inline uint16_t pair_at(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

/* To be told every instruction after it has run. Returns false while the stack pointer holds no real address:
 * code writes one half and then the other.
 */
bool stack_pointer_is_whole(const instruction *ran);

#endif
