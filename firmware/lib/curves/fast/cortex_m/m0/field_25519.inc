/* Cortex-M0+: the field of 2^255 - 19. steps.inc has the registers. An element is at most twice the prime.
 *
 * Cycles: 1,310 for a product, 945 for a square, and 75 for a sum or a difference.
 */
#include "steps.inc"
#include "products.inc"

/* The second pass of a sum, with r3 as its operand. */
.macro finish_sum first, others
    movs    r2, #0
    low_pass \first, \others, r3, r2, r2, r2
    .irp word, r4, r5, r6, r7
    \others \word, r2
    .endr
    stm     r0!, {r4-r7}
    bx      lr
.endm

/* r3 = 19 times what r3:word has above bit 30, which `word` loses. */
.macro fold_top word, spare
    lsls    \word, #1
    adcs    r3, r3
    lsrs    \word, #1
    movs    \spare, #19
    muls    r3, \spare, r3
.endm

routine field_add
    first_pass adds, adcs
    movs    r3, #0
    adcs    r3, r3
    fold_top r7, r1
    finish_sum adds, adcs

/* After a borrow, to take 38 away is to add twice the prime. */
routine field_subtract
    first_pass subs, sbcs
    sbcs    r1, r1
    movs    r3, #38
    ands    r3, r1
    finish_sum subs, sbcs

/* next:r5 = word i of a, plus that of b times r7 or twice r7, plus `carry`, which is spoiled. r4 = 0. */
.macro multiple_word i, doubled, carry, next
    ldrh    r5, [r2, #4 * \i]
    ldrh    \next, [r2, #4 * \i + 2]
    muls    r5, r7, r5
    muls    \next, r7, \next
    .if \doubled
    adds    r5, \carry
    lsls    \carry, \next, #17
    lsrs    \next, #15
    adds    \carry, r5
    adcs    \next, r4
    ldrh    r5, [r2, #4 * \i]
    muls    r5, r7, r5
    .else
    adds    r5, \carry
    lsls    \carry, \next, #16
    lsrs    \next, #16
    .endif
    adds    r5, \carry
    adcs    \next, r4
    ldr     \carry, [r1, #4 * \i]
    adds    r5, \carry
    adcs    \next, r4
.endm

/* The top word comes first, so that what lies above 2^255 starts the one chain of carries. */
.macro add_multiple doubled
    movs    r4, #0
    movs    r6, #0
    multiple_word 7, \doubled, r6, r3
    fold_top r5, r6
    mov     r12, r5
    .irp i, 0, 2, 4, 6
    multiple_word \i, \doubled, r3, r6
    .if \i < 6
    stm     r0!, {r5}
    multiple_word (\i+1), \doubled, r6, r3
    stm     r0!, {r5}
    .endif
    .endr
    add     r6, r12
    stm     r0!, {r5, r6}
.endm

/* Half of the factor fits a half-word. */
routine field_add_a24
    movs    r7, #60833 >> 8
    lsls    r7, #8
    adds    r7, #60833 & 0xff
    add_multiple doubled=1
    bx      lr

.macro reduce_product
    ldr     r0, [sp, #OUT]
    add     r1, sp, #PRODUCT
    add     r2, sp, #PRODUCT + 32
    movs    r7, #38
    add_multiple doubled=0
    end_product
.endm

routine field_multiply
    multiply_words
    reduce_product

routine field_square
    square_words
    reduce_product
