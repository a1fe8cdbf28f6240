/* Entries whose cycles and stack are known from the instruction set manual alone, beside the self-test's. */
#include <avr/io.h>

#define ARGUMENT(index) (cb_current + 4 + 4 * (index))

.macro function name
    .section .text.\name, "ax", @progbits
    .global \name
\name:
.endm

function cb_entry_nothing
    ret

function cb_entry_nop
    nop
    ret

/* Each kind of skip, over each kind of instruction that simavr 1.6 misreads. All five skip if argument 0
 * is 0, and none if it is 1. The status is 105, or 105 + 15 - 12 + 29 - 62 + 44 = 119.
 */
function cb_entry_skips
    lds r18, ARGUMENT(0)
    mov r19, r18
    com r19
    out _SFR_IO_ADDR(PORTB), r18
    out _SFR_IO_ADDR(PORTD), r19
    ldi r24, 100
    ldi r25, 0
    sbrc r18, 0
    adiw r24, 15
    adiw r24, 1
    sbrs r19, 0
    sbiw r24, 12
    adiw r24, 1
    cpse r18, r1
    adiw r24, 29
    adiw r24, 1
    sbic _SFR_IO_ADDR(PORTB), 0
    sbiw r24, 62
    adiw r24, 1
    sbis _SFR_IO_ADDR(PORTD), 0
    adiw r24, 44
    adiw r24, 1
    sts cb_status, r24
    sts cb_status + 1, r25
    ret

function cb_entry_invalid
    .word 0x0001
    ret

/* Push the register that argument 0 names, as the entry found it. The register file lies at address 0. */
function cb_entry_push_register
    lds r30, ARGUMENT(0)
    ldi r31, 0
    ld r30, Z
    push r30
    pop r30
    ret

/* The status is port B's directions, above its levels. */
function cb_entry_port_b
    in r24, _SFR_IO_ADDR(PORTB)
    sts cb_status, r24
    in r24, _SFR_IO_ADDR(DDRB)
    sts cb_status + 1, r24
    ret
