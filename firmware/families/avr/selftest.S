/* Entries whose cycles and stack are known from the instruction set manual alone.
 *
 * Registers: r18 to r22 hold the request's arguments, low byte first; X counts bytes of stack.
 */
#include <avr/io.h>

#include "common/avr_calls.inc"

#define ARGUMENT(index) (cb_current + 4 + 4 * (index))

/* 31 cycles, plus argument 0, plus 2^32 times argument 1: 10 to load, 7 + 8 a pass, 14 + the low 3 bits. */
exported cb_entry_delay
    lds r18, ARGUMENT(0)
    lds r19, ARGUMENT(0) + 1
    lds r20, ARGUMENT(0) + 2
    lds r21, ARGUMENT(0) + 3
    lds r22, ARGUMENT(1)
1:  subi r18, 8
    sbci r19, 0
    sbci r20, 0
    sbci r21, 0
    sbci r22, 0
    nop
    brcc 1b
.irp bit, 0, 1, 1, 2, 2, 2, 2
    sbrc r18, \bit
    rjmp .
.endr
    ret

/* Push as many bytes as argument 0 says, each of them argument 1. */
exported cb_push
    lds r26, ARGUMENT(0)
    lds r27, ARGUMENT(0) + 1
    lds r22, ARGUMENT(1)
    in r18, _SFR_IO_ADDR(SPL)
    in r19, _SFR_IO_ADDR(SPH)
    rjmp 2f
1:  push r22
2:  sbiw r26, 1
    brcc 1b
    in r0, _SFR_IO_ADDR(SREG)
    cli
    out _SFR_IO_ADDR(SPH), r19
    out _SFR_IO_ADDR(SPL), r18
    out _SFR_IO_ADDR(SREG), r0
    ret
