/* Cortex-M4: the field of P-256. steps.inc has the registers. An element is at most the prime.
 *
 * Cycles: 196 for a product, 152 for a square, 38 for a sum and 28 for a difference.
 */
#include "steps.inc"
#include "products.inc"

/* r0-r7 += the prime if r8 is all ones. With `adcs`, it adds the carry flag too. */
.macro add_prime_if first
    \first\().w r0, r0, r8
    adcs.w  r1, r1, r8
    adcs.w  r2, r2, r8
    .irp word, r3, r4, r5
    adcs.w  \word, \word, #0
    .endr
    adcs.w  r6, r6, r8, lsr #31
    adcs.w  r7, r7, r8
.endm

.macro add_step offset, reversed
    each_word adds.w, adcs.w, \offset, 0
    sbc.w   r8, r8, r8
    subs.w  r0, r0, #-1
    sbcs.w  r1, r1, #-1
    sbcs.w  r2, r2, #-1
    .irp word, r3, r4, r5
    sbcs.w  \word, \word, #0
    .endr
    sbcs.w  r6, r6, #1
    sbcs.w  r7, r7, #-1
    adc.w   r8, r8, #0
    add_prime_if adds
.endm

.macro subtract_step offset, reversed
    each_word subs.w, sbcs.w, \offset, \reversed
    sbc.w   r8, r8, r8
    add_prime_if adds
.endm

.macro halve_step offset, reversed
    sbfx    r8, r0, #0, #1
    add_prime_if adds
    .irp word, r7, r6, r5, r4, r3, r2, r1, r0
    rrxs    \word, \word
    .endr
.endm

/* A word gains the multiples of 6 and of 7 words before it. The second is times 2^32 - 1. */
.macro add_multiples word, sixth, seventh
    umaal   \word, r10, \sixth, r8
    umaal   \word, r11, \seventh, r9
.endm

/* Montgomery's reduction. Each low word is itself the multiple of the prime that clears it, and gives its
 * register to the result when it has served. The carry flag adds each 3 words higher; r10 and r11 carry the
 * other two chains. The flag's chain also takes away the prime and 1, where it has nothing else to add.
 */
.macro reduce_product h3, h4, h5, h6
    move_words ldr, sp, 0, r0, r1, r2
    move_words str, sp, 32, r3, r4, r5, \h3, \h4, \h5, \h6, r6
    mov.w   r8, #1
    mov.w   r9, #-1
    mov.w   r10, #0
    mov.w   r11, #0
    move_words ldr, sp, 12, r3, r4, r5, r6, r7, r12, lr
    adds.w  r3, r3, r0
    adcs.w  r4, r4, r1
    adcs.w  r5, r5, r2
    adcs.w  r6, r6, r3
    umaal   r6, r10, r0, r8
    adcs.w  r7, r7, r4
    add_multiples r7, r1, r0
    adcs.w  r0, r12, r5
    add_multiples r0, r2, r1
    adcs.w  r1, lr, r6
    add_multiples r1, r3, r2
    move_words ldr, sp, 40, r2, r12, lr
    adcs.w  r2, r2, r7
    add_multiples r2, r4, r3
    adcs.w  r3, r12, r9
    add_multiples r3, r5, r4
    adcs.w  r4, lr, r9
    add_multiples r4, r6, r5
    move_words ldr, sp, 52, r5, r12, lr
    adcs.w  r5, r5, r9
    add_multiples r5, r7, r6
    sub.w   r10, r10, #2
    adcs.w  r6, r12, r10
    umaal   r6, r11, r7, r9
    adcs.w  r7, lr, r11
    sbc.w   r8, r8, r8
    cmp.w   r9, #0
    add_prime_if adcs
    end_product
.endm

routine field_multiply
    multiply_words
    reduce_product r9, r10, r11, lr

routine field_square
    square_words
    reduce_product r11, r9, r10, r8
