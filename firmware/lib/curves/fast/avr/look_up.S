/* AVR: the look-ups of fe.h, 16 bytes at a time and at 5 cycles a byte.
 *
 * X = out, Z = the row, r2-r17 = what is found, r20 = the stride less 16, r18 = the rows, r21 = the index,
 * r19 and r25 = the counts of those two, r1 = the mask.
 */
#include "bignum/avr/macros.inc"

.macro take_byte load, register
    \load   r0, Z+
    and     r0, r1
    or      \register, r0
.endm

.macro look_up name, load
exported \name
    push_range 2, 17
    movw    XL, r24
    mov     r21, r16
    subi    r20, 16
    ldi     r24, 2
1:  movw    ZL, r22
    clr     r2
    clr     r3
    each    7, movw 4 + 2 * .Li, 2
    mov     r19, r18
    mov     r25, r21
    /* The count borrows only as it passes 0. */
2:  subi    r25, 1
    sbc     r1, r1
    each    16, take_byte \load, (2+.Li)
    clr     r1
    add     ZL, r20
    adc     ZH, r1
    dec     r19
    brne    2b
    each    16, st X+, 2 + .Li
    add_constant 22, 16
    dec     r24
    breq    3f
    rjmp    1b
3:  pop_range 2, 17
    ret
.endm

    look_up cb_fe_look_up, ld
    look_up cb_fe_look_up_packed, lpm
