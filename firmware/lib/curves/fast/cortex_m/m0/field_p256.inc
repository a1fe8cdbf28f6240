/* Cortex-M0+: the field of P-256. steps.inc has the registers. An element is at most the prime.
 *
 * Cycles: 1,450 for a product, 1,090 for a square, 105 for a sum and 75 for a difference.
 */
#include "steps.inc"
#include "products.inc"

/* A pass with the prime if r3 is all ones, and with 0 if it is 0. */
.macro prime_pass first, others
    movs    r2, #0
    low_pass \first, \others, r3, r3, r3, r2
    movs    r1, #1
    ands    r1, r3
    \others r4, r2
    \others r5, r2
    \others r6, r1
    \others r7, r3
.endm

/* r12 is 0 if the number has a bit 256, and else -1. */
.macro reduce_once
    movs    r3, #0
    mvns    r3, r3
    prime_pass subs, sbcs
    mov     r3, r12
    adcs    r3, r2
    prime_pass adds, adcs
    stm     r0!, {r4-r7}
.endm

routine field_add
    first_pass adds, adcs
    sbcs    r3, r3
    mov     r12, r3
    reduce_once
    bx      lr

routine field_subtract
    first_pass subs, sbcs
    sbcs    r3, r3
    prime_pass adds, adcs
    stm     r0!, {r4-r7}
    bx      lr

/* `word` is shifted down. It takes the low bit of `above`, and r1 is spoiled. */
.macro shift_down word, above
    lsls    r1, \above, #31
    lsrs    \word, #1
    orrs    \word, r1
.endm

routine field_halve
    ldm     r1!, {r4-r7}
    stm     r0!, {r4-r7}
    lsls    r3, r4, #31
    asrs    r3, #31
    ldm     r1!, {r4-r7}
    prime_pass adds, adcs
    adcs    r2, r2
    movs    r3, r4
    shift_down r4, r5
    shift_down r5, r6
    shift_down r6, r7
    shift_down r7, r2
    stm     r0!, {r4-r7}
    subs    r0, #32
    ldm     r0!, {r4-r7}
    shift_down r4, r5
    shift_down r5, r6
    shift_down r6, r7
    shift_down r7, r3
    subs    r0, #16
    stm     r0!, {r4-r7}
    bx      lr

/* sum:r3 is signed, and r2 = 0. */
.macro column_term first, second, sum, word, limit=8
    .if \word >= 0 && \word < \limit
    ldr     r1, [sp, #PRODUCT + 4 * \word]
    \first  \sum, r1
    \second r3, r2
    .endif
.endm

/* Montgomery's reduction, as in ../../../p256_field.c. r3 has the carry between columns. */
.macro reduce_column i, sum
    movs    \sum, r3
    asrs    r3, #31
    column_term adds, adcs, \sum, \i, limit=16
    column_term adds, adcs, \sum, (\i-3)
    column_term adds, adcs, \sum, (\i-6)
    column_term subs, sbcs, \sum, (\i-7)
    column_term adds, adcs, \sum, (\i-8)
.endm

.macro reduce_product
    ldr     r0, [sp, #OUT]
    movs    r2, #0
    movs    r3, #0
    .irp i, 3, 4, 5, 6, 7
    reduce_column \i, r4
    str     r4, [sp, #PRODUCT + 4 * \i]
    .endr
    .irp i, 8, 12
    reduce_column \i, r4
    reduce_column (\i+1), r5
    reduce_column (\i+2), r6
    reduce_column (\i+3), r7
    .if \i == 8
    stm     r0!, {r4-r7}
    .endif
    .endr
    subs    r3, #1
    mov     r12, r3
    reduce_once
    end_product
.endm

routine field_multiply
    multiply_words
    reduce_product

routine field_square
    square_words
    reduce_product
