/* AVR: the field of P-256. steps.inc has the registers. An element is at most the prime.
 *
 * A result's low 12 bytes wait in `out`, and its high 20 in r2-r21, until its sign shows whether to add the
 * prime. r1 = 0. Cycles: 800 to reduce a product, 360 for a sum and 320 for a difference.
 */
#include "curves/fast/fep256.h"
#include "steps.inc"

/* A chain over the high 20 bytes with those of the prime, if `mask` is all ones, or with 0. `bit` is spoiled.
 */
.macro prime_high operation, mask, bit
    mov     \bit, \mask
    andi    \bit, 1
    each    12, link \operation, 1, (2+.Li), r1
    link    \operation, 1, r14, \bit
    each    3, link \operation, 1, (15+.Li), r1
    each    4, link \operation, 1, (18+.Li), \mask
.endm

.macro add_into_byte index, addend
    ld      r0, X
    link    add, \index, r0, \addend
    st      X+, r0
.endm

/* r22 is all ones to add the prime, and else 0. */
routine finish
    sbiw    XL, 12
    each    12, add_into_byte .Li, r22
    prime_high add, r22, r23
    each    20, st X+, 2 + .Li
    ret

/* These two take the prime from the low and the high part. Its borrow waits in r25, and r22 is what lay
 * above 2^256.
 */
.macro less_prime_low
    ldi     r25, 0xff
    each    12, link sub, .Li, (2+.Li), r25
    rol     r25
    each    12, st X+, 2 + .Li
.endm

.macro less_prime_high
    lsr     r25
    ldi     r25, 0xff
    prime_high sub, r25, r23
    sbc     r22, r1
    jmp     finish
.endm

routine field_add
    clr     r1
    each    12, ldd 2 + .Li, Z + .Li
    each    12, link_from add, .Li, (2+.Li), ldd, Y+.Li
    rol     r22
    less_prime_low
    each    20, ldd 2 + .Li, Z + 12 + .Li
    lsr     r22
    each    20, link_from add, 1, (2+.Li), ldd, Y+12+.Li
    ldi     r22, 0
    rol     r22
    less_prime_high

routine field_subtract
    clr     r1
    each    12, ldd 2 + .Li, Z + .Li
    each    12, link_from sub, .Li, (2+.Li), ldd, Y+.Li
    each    12, st X+, 2 + .Li
    each    20, ldd 2 + .Li, Z + 12 + .Li
    each    20, link_from sub, 1, (2+.Li), ldd, Y+12+.Li
    sbc     r22, r22
    jmp     finish

.macro add_low_byte index
    ldd     r0, Z + \index
    link    add, \index, r0, r22
    st      X+, r0
.endm

.macro halve_low_byte
    ld      r0, -X
    ror     r0
    st      X, r0
.endm

routine field_halve
    clr     r1
    ld      r22, Z
    lsr     r22
    sbc     r22, r22
    each    12, add_low_byte .Li
    each    20, ldd 2 + .Li, Z + 12 + .Li
    prime_high add, r22, r23
    each    20, ror 21 - .Li
    movw    ZL, XL
    each    20, std Z + .Li, 2 + .Li
    each    12, halve_low_byte
    ret

/* ---- Montgomery's reduction, as in ../../p256_field.c, on the bytes from `first` that are in r2 and up ----
 *
 * Each of the prime's terms makes a chain, which adds the low half `shift` bytes higher.
 */

.macro term_link operation, byte, register
    .if \byte >= 32
    link    \operation, 1, \register, r1
    .elseif \byte >= 0
    link_from \operation, \byte, \register, ldd, Z+\byte
    .endif
.endm

.macro term operation, shift, carry, first, count
    .if \first + \count > \shift
    .if \first > \shift
    lsr     \carry
    .endif
    each    \count, term_link \operation, (\first+.Li-\shift), (2+.Li)
    rol     \carry
    .endif
.endm

.macro reduce_bytes first, count
    each    \count, ldd 2 + .Li, Z + \first + .Li
    term    add, 12, r22, \first, \count
    term    add, 24, r23, \first, \count
    term    sub, 28, r24, \first, \count
    term    add, 32, r28, \first, \count
.endm

routine field_square
    make_product square
    rjmp    1f
field_multiply:
    make_product multiply
1:  pop_range 26, 27
    clr     r1
    .irp carry, 22, 23, 24, 28
    clr     \carry
    .endr
    reduce_bytes 12, 12
    each    12, std Z + 12 + .Li, 2 + .Li
    reduce_bytes 24, 8
    each    8, std Z + 24 + .Li, 2 + .Li
    reduce_bytes 32, 12
    less_prime_low
    reduce_bytes 44, 20
    add     r22, r23
    add     r22, r28
    sub     r22, r24
    less_prime_high

#include "curves/fast/fep256_formulas.inc"
