/* AVR: the field of 2^255 - 19. steps.inc has the registers. An element is any number of 256 bits.
 *
 * The top byte comes first, so that what lies above 2^255 starts the one chain of carries.
 * Cycles: 12 a byte to reduce a product, 9 to add or subtract, and 24 for the multiple of 121666.
 */
#include "curves/fast/fe25519.h"
#include "steps.inc"

/* `high` becomes what high:low has above bit 6, which `low` loses. */
.macro split_top low, high
    lsl     \low
    rol     \high
    lsr     \low
.endm

/* r24 = the top byte, r23:r22 = the folded part with its sign, r21 and r20 = the carries of the two chains. A
 * difference holds back 2 in its top byte, for those chains to borrow from.
 */
.macro sum operation
    ldd     r24, Z + 31
    link_from \operation, 0, r24, ldd, Y+31
    .ifc \operation, sub
    sbc     r25, r25
    sbiw    r24, 2
    split_top r24, r25
    subi    r24, -2
    .else
    ldi     r25, 0
    rol     r25
    split_top r24, r25
    .endif
    ldi     r22, 19
    muls    r22, r25
    movw    r22, r0

    each    16, ldd 2 + .Li, Z + .Li
    each    16, link_from \operation, .Li, (2+.Li), ldd, Y+.Li
    rol     r21
    add     r2, r22
    each    15, adc 3 + .Li, r23
    rol     r20
    each    16, st X+, 2 + .Li

    each    15, ldd 2 + .Li, Z + 16 + .Li
    lsr     r21
    each    15, link_from \operation, 1, (2+.Li), ldd, Y+16+.Li
    ldi     r21, 0
    link    \operation, 1, r24, r21
    lsr     r20
    each    15, adc 2 + .Li, r23
    adc     r24, r23
    each    15, st X+, 2 + .Li
    st      X, r24
    ret
.endm

routine field_add
    sum     add

routine field_subtract
    sum     sub

/* The sum is a ring of r2-r5; r21:r20 = the factor's low bytes, and its third is 1. */
.macro a24_byte index
    ldd     r18, Y + \index
    ldd     r19, Z + \index
    clr     SUM(3)
    mul     r18, r21
    add     SUM(0), r19
    adc     SUM(1), r0
    adc     SUM(2), r1
    mul     r18, r20
    add     SUM(0), r0
    adc     SUM(1), r1
    adc     SUM(2), r18
    rol     SUM(3)
    .if \index < 31
    st      X+, SUM(0)
    turn_ring
    .endif
.endm

.macro carry_into_byte index, addend
    ld      r0, X
    link    add, \index, r0, \addend
    st      X+, r0
.endm

/* Here the top is too long to come first, so a second pass adds it. */
routine field_add_a24
    ldi     r20, lo8(121666)
    ldi     r21, hi8(121666)
    use_ring 2, 4
    each    3, clr SUM(.Li)
    each    32, a24_byte .Li
    lsl     SUM(0)
    each    3, rol SUM(1+.Li)
    lsr     SUM(0)
    ldi     r20, 19
    clr     r21
    mul     SUM(1), r20
    movw    r16, r0
    mul     SUM(3), r20
    mov     r18, r0
    mul     SUM(2), r20
    add     r17, r0
    adc     r18, r1
    sbiw    XL, 31
    each    3, carry_into_byte .Li, (16+.Li)
    each    28, carry_into_byte 1, r21
    adc     SUM(0), r21
    st      X, SUM(0)
    ret

/* r10-r17 += 38 times r2-r9, and the carry in r25. */
.macro fold_bytes first, count
    each    \count, ldd 2 + .Li, Z + 32 + \first + .Li
    each    \count, ldd SUM(.Li), Z + \first + .Li
    row     \count, 20, 2, carry=25
    each    \count, st X+, SUM(.Li)
.endm

/* r19:r18 = byte i of the product, and 38 times that of its high half. */
.macro fold_byte index
    ldd     r0, Z + 32 + \index
    mul     r0, r20
    movw    r18, r0
    link_from add, 0, r18, ldd, Z+\index
    adc     r19, r21
.endm

routine field_square
    make_product square
    rjmp    1f
field_multiply:
    make_product multiply
1:  pop_range 26, 27
    ldi     r20, 38
    clr     r21
    fold_byte 0
    movw    r24, r18
    fold_byte 31
    split_top r18, r19
    ldi     r22, 19
    mul     r19, r22
    add     r24, r0
    adc     r25, r1
    st      X+, r24
    use_ring 10, 8
    use_spares 22, 21
    fold_bytes 1, 8
    fold_bytes 9, 8
    fold_bytes 17, 8
    fold_bytes 25, 6
    add     r18, r25
    st      X, r18
    ret

#include "curves/fast/fe25519_formulas.inc"
