/* Calling an entry under the clock and on a painted stack. docs/measuring.md has the method.
 *
 * Registers: r25:r24 the entry, r22 the paint, Z the entry during the call, X the byte being painted or
 * examined, r19:r18 the stack pointer. Timer1 is reached with lds and sts, which suit every ATmega.
 * The overflow handler takes the same cycles on every pass; start-up measures how many.
 */
#include <avr/io.h>

#include "calls.h"
#include "common/avr_calls.inc"

#ifndef TIMSK1
#define TIMSK1 TIMSK
#define TIFR1 TIFR
#define TCCR0B TCCR0
#define TCCR2B TCCR2
#define TIMER2_BY_64 (_BV(CS21) | _BV(CS20))
#else
#define TIMER2_BY_64 _BV(CS22)
#endif

#define AT(register) _SFR_MEM_ADDR(register)

.macro stack_range
    in r18, _SFR_IO_ADDR(SPL)
    in r19, _SFR_IO_ADDR(SPH)
    ldi r26, lo8(__heap_start)
    ldi r27, hi8(__heap_start)
.endm

exported cb_avr_timed
    movw r30, r24
    sts AT(TCCR1B), r1
    sts AT(TCCR1A), r1
    sts AT(TCNT1H), r1
    sts AT(TCNT1L), r1
    ldi r24, _BV(TOV1)
    sts AT(TIFR1), r24
    ldi r24, _BV(TOIE1)
    sts AT(TIMSK1), r24
    ldi r24, _BV(CS10)
    sts AT(TCCR1B), r24
    sei
    icall
    cli
    /* Read while it runs: a stopped timer reads 0 in simavr. */
    lds r22, AT(TCNT1L)
    lds r23, AT(TCNT1H)
    lds r18, AT(TIFR1)
    clr r1
    sts AT(TCCR1B), r1
    sts AT(TIMSK1), r1
    /* A flag beside a high count was raised after the count was read. */
    clr r24
    clr r25
    sbrc r18, TOV1
    inc r24
    sbrc r23, 7
    clr r24
    ret

/* Timer1 counts 1024 cycles, Timer2 64 and Timer0 single ones. Starting and reading them takes the same time
 * in every call. The rest of their registers are as a reset or a bootloader left them: in normal mode.
 */
exported cb_avr_timed_masked
    movw r30, r24
    sts AT(TCNT0), r1
    sts AT(TCNT2), r1
    sts AT(TCNT1H), r1
    sts AT(TCNT1L), r1
    ldi r24, _BV(TOV1)
    sts AT(TIFR1), r24
    ldi r24, _BV(CS12) | _BV(CS10)
    sts AT(TCCR1B), r24
    ldi r24, TIMER2_BY_64
    sts AT(TCCR2B), r24
    ldi r24, _BV(CS00)
    sts AT(TCCR0B), r24
    icall
    cli
    lds r22, AT(TCNT0)
    lds r23, AT(TCNT2)
    lds r24, AT(TCNT1L)
    lds r25, AT(TCNT1H)
    lds r18, AT(TIFR1)
    clr r1
    sts AT(TCCR0B), r1
    sts AT(TCCR2B), r1
    sts AT(TCCR1B), r1
    sbrc r18, TOV1
    ldi r25, 0xff
    ret

exported TIMER1_OVF_vect
    push r24
    in r24, _SFR_IO_ADDR(SREG)
    push r24
    /* Subtracting -1 needs no zero register, and r1 is not one in the middle of a multiplication. */
    lds r24, cb_avr_overflows
    subi r24, 0xff
    sts cb_avr_overflows, r24
.irp place, 1, 2, 3
    lds r24, cb_avr_overflows + \place
    sbci r24, 0xff
    sts cb_avr_overflows + \place, r24
.endr
    pop r24
    out _SFR_IO_ADDR(SREG), r24
    pop r24
    reti

exported cb_avr_painted
    movw r30, r24
    push r22
    stack_range
    rjmp 2f
1:  st X+, r22
2:  cp r18, r26
    cpc r19, r27
    brsh 1b
    clr r22 /* if the entry pushed the paint, that would pass for untouched stack */
    icall
    cli
    clr r1
    /* The stack pointer is one above the painted top from here on. */
    pop r22
    stack_range
    clr r24
    clr r25
    ld r0, X+
    cp r0, r22
    brne 5f
3:  ld r0, X+
    cp r0, r22
    brne 4f
    cp r26, r18
    cpc r27, r19
    brlo 3b
4:  movw r24, r18
    sub r24, r26
    sbc r25, r27
    adiw r24, 1
5:  ret

/* 2 cycles to load, 4 a pass less 1 for the last, and 3 more to make a multiple of 4. */
exported cb_avr_delay
    ldi r24, lo8(CB_DELAY_CYCLES / 4 - 1)
    ldi r25, hi8(CB_DELAY_CYCLES / 4 - 1)
1:  sbiw r24, 1
    brne 1b
    nop
    nop
    nop
    .global cb_avr_return
cb_avr_return:
    ret
