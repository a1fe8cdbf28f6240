/* Cortex-M4: the field of 2^255 - 19. steps.inc has the registers. An element is at most twice the prime.
 *
 * Cycles: 150 for a product, 106 for a square, 26 for a sum and 28 for a difference.
 */
#include "steps.inc"
#include "products.inc"

/* The top word comes first, so that what lies above 2^255 starts the one chain of carries. This makes it, and
 * leaves twice its low 31 bits in r7. `high` is spoiled.
 */
.macro fold_top carry, high, factor
    mov.w   \carry, #0
    umaal   r7, \carry, \high, \factor
    adds.w  r7, r7, r7
    adc.w   \carry, \carry, \carry
    mov.w   \high, #19
    mul     \carry, \carry, \high
.endm

/* r0-r7 += r11 times the slot. */
.macro add_multiple offset
    ldr.w   r10, [r12, #\offset + 28]
    move_words ldr, r12, \offset, r8, r9
    fold_top lr, r10, r11
    umaal   r0, lr, r8, r11
    umaal   r1, lr, r9, r11
    move_words ldr, r12, (\offset+8), r8, r9, r10
    umaal   r2, lr, r8, r11
    umaal   r3, lr, r9, r11
    umaal   r4, lr, r10, r11
    move_words ldr, r12, (\offset+20), r8, r9
    umaal   r5, lr, r8, r11
    umaal   r6, lr, r9, r11
    add.w   r7, lr, r7, lsr #1
.endm

.macro add_step offset, reversed
    mov.w   r11, #1
    add_multiple \offset
.endm

.macro add_a24_step offset, reversed
    movw    r11, #121666 & 0xffff
    movt    r11, #121666 >> 16
    add_multiple \offset
.endm

/* After a borrow, to take 38 away is to add twice the prime. */
.macro subtract_step offset, reversed
    each_word subs.w, sbcs.w, \offset, \reversed
    sbc.w   r8, r8, r8
    and.w   r8, r8, #38
    subs.w  r0, r0, r8
    .irp word, r1, r2, r3, r4, r5, r6, r7
    sbcs.w  \word, \word, #0
    .endr
.endm

/* The high half is in r3, r4, r5, the four that are named, and r6. */
.macro reduce_product h3, h4, h5, h6, carry
    move_words ldr, sp, 0, r0, r1, r2
    ldr.w   r7, [sp, #28]
    mov.w   r12, #38
    fold_top \carry, r6, r12
    umaal   r0, \carry, r3, r12
    umaal   r1, \carry, r4, r12
    umaal   r2, \carry, r5, r12
    move_words ldr, sp, 12, r3, r4, r5, r6
    umaal   r3, \carry, \h3, r12
    umaal   r4, \carry, \h4, r12
    umaal   r5, \carry, \h5, r12
    umaal   r6, \carry, \h6, r12
    add.w   r7, \carry, r7, lsr #1
    end_product
.endm

routine field_multiply
    multiply_words
    reduce_product r9, r10, r11, lr, r8

routine field_square
    square_words
    reduce_product r11, r9, r10, r8, lr
