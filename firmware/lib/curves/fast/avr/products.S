/* AVR: products of 32 bytes, by two levels of Karatsuba and with no branch. The rows are those of the bignum
 * library, whose own products branch on the sign of the middle term.
 *
 * The routines take X = a, Y = b and Z = 96 bytes, of which the product is the first 64. They keep Z and
 * spoil every other register. Cycles: 1,310 for each of three products of 16 bytes, or 860 for each square;
 * 145 for each difference of halves; 480 to combine the three.
 */
#include "bignum/avr/macros.inc"
#include "bignum/avr/leaves.S"

/* A byte of a number that is negated if `mask` is all ones. */
.macro absolute index, register, mask
    eor     \register, \mask
    link    sub, \index, \register, \mask
.endm

/* As multiply_16 of leaves.S, which has the formula and the registers. The T flag is M's sign. */
routine multiply_halves
    begin_leaf
    each    8, ldd 2 + .Li, Y + .Li
    ld      r20, X+
    first_row 20, 2
    shift_out 0
    rows_into 1, 2, 3, 4, 5, 6, 7
    each    8, ldd 2 + .Li, Y + 8 + .Li
    rows_into 16, 17, 18, 19, 20, 21, 22, 23
    each    8, std Z + 24 + .Li, SUM(.Li)

    use_ring 2, 24, turn=8
    each    8, link_loaded sub, .Li, (2+.Li), ldd, Y+.Li
    sbc     r1, r1
    each    8, absolute .Li, (2+.Li), r1
    sbiw    r26, 16
    each    8, ld SUM(8+.Li), X+
    each    8, link_loaded sub, .Li, SUM(8+.Li), ld, X+
    sbc     r0, r0
    each    8, absolute .Li, SUM(8+.Li), r0
    eor     r0, r1
    bst     r0, 0

    push    r30
    clr     r30
    use_spares 26, 30
    first_row SUM(8), 2
    .rept 7
    turn_ring
    .if .Lturn % 2
    mov     r28, SUM(8)
    full_row 28, 2
    .else
    full_row SUM(8), 2
    .endif
    .endr
    .set .Lturn, .Lturn - 7
    pop     r30

    /* r26 is M's sign, and then the signed carry into V. */
    clr     r28
    clr     r26
    bld     r26, 0
    neg     r26
    each    16, eor SUM(.Li), r26
    each    8, ldd 2 + .Li, Z + 16 + .Li
    each    16, adc SUM(.Li), 2 + .Li % 8
    adc     r26, r28
    each    8, link_loaded add, .Li, SUM(.Li), ldd, Z+.Li
    each    8, ldd 2 + .Li, Z + 24 + .Li
    each    8, adc SUM(8+.Li), 2 + .Li
    adc     r26, r28
    mov     r28, r26
    asr     r28
    asr     r28
    add     r2, r26
    each    7, adc 3 + .Li, r28
    each    24, std Z + 8 + .Li, SUM(.Li)
    ret

.macro store_absolute index
    absolute \index, (2+\index), r1
    st      Z+, 2 + \index
.endm

/* Z[0..16) = |the halves at `pointer`, less one another|. r1 is all ones if the second is larger. */
.macro difference pointer
    each    16, ld 2 + .Li, \pointer+
    each    16, link_loaded sub, .Li, (2+.Li), ld, \pointer+
    sbc     r1, r1
    each    16, store_absolute .Li
.endm

/* A link of M's chain. It is taken away in a square; in a product, r1 is all ones if it is. */
.macro middle_link signed, index, register
    ld      r0, X+
    .if \signed
    eor     r0, r1
    adc     \register, r0
    .else
    link    sub, \index, \register, r0
    .endif
.endm

/* Z = the products L and H of the low and the high halves, and X = M. With U = L1 + H0, the quarters become
 *     L0,  L0 + U -+ M0,  U + H1 -+ M1,  H1.
 * r2-r17 = U, and r18-r25 = half a quarter. The T flag has U's carry, and r28 and r29 those of the two
 * chains.
 */
.macro combine signed
    each    16, ldd 2 + .Li, Z + 16 + .Li
    each    16, link_loaded add, .Li, (2+.Li), ldd, Z+32+.Li
    rol     r0
    bst     r0, 0

    each    4, movw 18 + 2 * .Li, 2 + 2 * .Li
    each    8, link_loaded add, .Li, (18+.Li), ldd, Z+.Li
    rol     r28
    .if \signed
    asr     r1
    .endif
    each    8, middle_link \signed, .Li, (18+.Li)
    each    8, std Z + 16 + .Li, 18 + .Li
    each    4, movw 18 + 2 * .Li, 10 + 2 * .Li
    each    8, middle_link \signed, 1, (18+.Li)
    each    16, middle_link \signed, 1, (2+.Li)
    ldi     r26, 0
    .if \signed
    mov     r29, r1
    adc     r29, r26
    .else
    sbc     r29, r29
    .endif
    mov     r27, r29
    asr     r27
    lsr     r28
    each    8, link_loaded add, 1, (18+.Li), ldd, Z+8+.Li
    each    8, std Z + 24 + .Li, 18 + .Li
    rol     r28

    /* H1 takes U's carry first, and stays in r18-r25 and r2-r9. */
    each    8, ldd 18 + .Li, Z + 48 + .Li
    bld     r1, 0
    lsr     r1
    each    8, adc 18 + .Li, r26
    rol     r1
    lsr     r28
    each    8, adc 2 + .Li, 18 + .Li
    each    8, std Z + 32 + .Li, 2 + .Li
    rol     r28
    each    8, ldd 2 + .Li, Z + 56 + .Li
    lsr     r1
    each    8, adc 2 + .Li, r26
    lsr     r28
    each    8, adc 10 + .Li, 2 + .Li
    each    8, std Z + 40 + .Li, 10 + .Li

    adc     r18, r29
    each    7, adc 19 + .Li, r27
    each    8, adc 2 + .Li, r27
    each    8, std Z + 48 + .Li, 18 + .Li
    each    8, std Z + 56 + .Li, 2 + .Li
    ret
.endm

/* The differences go where L will. */
exported cb_fe_avr_multiply
    difference X
    mov     r18, r1
    difference Y
    eor     r18, r1
    com     r18
    push    r18
    .rept 2
    sbiw    XL, 16
    sbiw    YL, 16
    push_range 26, 29
    .endr
    point   X, ZL, -32
    point   Y, ZL, -16
    adiw    ZL, 32
    call    multiply_halves
    .irp step, -64, 32
    pop_range 26, 29
    advance Z, \step
    call    multiply_halves
    .endr
    point   X, ZL, 32
    sbiw    ZL, 32
    pop     r1
    combine signed=1

/* square_16 keeps Y, and leaves X at the next half. */
exported cb_fe_avr_square
    movw    YL, XL
    difference X
    point   X, ZL, -16
    adiw    ZL, 48
    call    square_16
    movw    XL, YL
    .irp step, -64, 32
    advance Z, \step
    call    square_16
    .endr
    point   X, ZL, 32
    sbiw    ZL, 32
    combine signed=0
