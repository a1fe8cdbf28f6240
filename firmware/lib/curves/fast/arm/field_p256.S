/* XScale: the field of P-256. limbs.inc has the registers.
 *
 * An element is kept times 2^261. The set bit of its top limb is bit 27, so it lies between 8 and 16 times
 * the prime. In limbs, the prime is -1 at limb 0, 2^9 at 3, 2^18 at 6, -2^21 at 7 and 2^24 at 8.
 *
 * Cycles: 345 or 195 for the columns, and about 200 to reduce them; 9 a limb to add or subtract.
 */
#include "curves/fast/fep256.h"
#include "limbs.inc"

#define TOP_BIT 0x08000000

/* ---- Sums: r3 times the prime is added. The sums of two neighbouring limbs are in r6 and r7. ---- */

/* `sum` gains limb i of r3 times the prime, or of half of that, and becomes a limb of `out`. */
.macro finish_limb i, sum, last, halved=0
    .if \i == 3
    add     \sum, \sum, r3, lsl #9 - \halved
    .elseif \i == 6
    add     \sum, \sum, r3, lsl #18 - \halved
    .elseif \i == 7
    sub     \sum, \sum, r3, lsl #21 - \halved
    .elseif \i == 8
    add     \sum, \sum, r3, lsl #24 - \halved
    .endif
    .if \i
    add     \sum, \sum, \last, asr #29
    .endif
    .if \i < 8
    sub     \sum, \sum, #LIMB_BIT
    to_limb r10, \sum
    .else
    orr     r10, \sum, #TOP_BIT
    .endif
    str     r10, [r0, #4 * \i]
.endm

.macro sum_limb operation, i, a, b, sum, last
    \operation \sum, \a, \b
    .if \i < 6
    fetch   (\i+2), \a, \b
    .endif
    .if \i == 0
    sub     \sum, \sum, r3
    .endif
    finish_limb \i, \sum, \last
.endm

/* The top limbs show which multiple brings the result to about 12 times the prime. */
.macro sum operation
    fetch   8, r6, r7
    fetch   0, r4, r5
    \operation r11, r6, r7
    fetch   1, r8, r9
    mov     r3, r11, asr #24
    rsb     r3, r3, #12
    .irp i, 0, 2, 4, 6
    sum_limb \operation, \i, r4, r5, r6, r7
    sum_limb \operation, (\i+1), r8, r9, r7, r6
    .endr
    finish_limb 8, r11, r7
    bx      lr
.endm

routine field_add
    sum     add

routine field_subtract
    sum     sub

.macro half_limb i, limb, next, sum, last
    ldr     \next, [r1, #4 * (\i + 1)]
    mov     \sum, \limb, lsr #1
    mov     r10, \next, lsl #31
    add     \sum, \sum, r10, lsr #3
    finish_limb \i, \sum, \last, halved=1
.endm

/* It first adds 10 or 11 times the prime, whichever makes the number even. */
routine field_halve
    ldr     r4, [r1]
    and     r3, r4, #1
    add     r3, r3, #10
    sub     r4, r4, r3
    .irp i, 0, 2, 4, 6
    half_limb \i, r4, r5, r6, r7
    half_limb (\i+1), r5, r4, r7, r6
    .endr
    mov     r6, r4, lsr #1
    finish_limb 8, r6, r7, halved=1
    bx      lr

/* ---- Products, by Montgomery's method: the limb of each low column is itself the multiple of the prime that
 * clears it. Those nine lie in the registers of `with_limb`, and the columns take turns in two pairs. ----
 */

.macro add_shifted first, second, low, high, places, multiple
    \first  \low, \low, \multiple, lsl #\places
    \second \high, \high, \multiple, lsr #32 - \places
.endm

/* The last takes 7 more, which adds 7 times the prime to the result. */
.macro take_multiple k, low, multiple
    .if \k < 8
    bic     \multiple, \low, #0xe0000000
    .else
    orr     \multiple, \low, #0xe0000000
    .endif
.endm

.macro store_limb i, low, spare
    to_limb \spare, \low
    str     \spare, [r0, #4 * \i]
.endm

/* From column 8 on, a sum has room for a sign. */
.macro reduce_column k, low, high, last_low, last_high
    .if \k < 8
    carry_column \low, \high, \last_low, \last_high, 0, lsr
    .elseif \k == 8
    carry_column \low, \high, \last_low, \last_high, LESS_NEXT_BIT, lsr
    .elseif \k < 16
    carry_column \low, \high, \last_low, \last_high, LESS_NEXT_BIT, asr
    .else
    carry_column \low, \high, \last_low, \last_high, 0, asr
    .endif
    .if \k < 16
    ldrd    \last_low, \last_high, [sp, #8 * (\k + 1)]
    .endif
    with_limb (\k-3), add_shifted adds, adc, \low, \high, 9
    with_limb (\k-6), add_shifted adds, adc, \low, \high, 18
    with_limb (\k-7), add_shifted subs, sbc, \low, \high, 21
    with_limb (\k-8), add_shifted adds, adc, \low, \high, 24
    with_limb \k, take_multiple \k, \low
    .if \k == 8
    subs    \low, \low, #0xe0000000     /* Those 7 times the prime's -1. */
    sbc     \high, \high, #0
    .endif
    with_limb (\k-9), store_limb (\k-9), \low
.endm

.macro reduce_columns
    ldrd    r4, r5, [sp]
    ldrd    r6, r7, [sp, #8]
    with_limb 0, take_multiple 0, r4
    .irp k, 1, 3, 5, 7, 9, 11, 13, 15
    reduce_column \k, r6, r7, r4, r5
    reduce_column (\k+1), r4, r5, r6, r7
    .endr
    ldr     lr, [sp, #RETURN]
    ldr     r12, [sp, #SLOTS]
    mov     r4, r4, lsr #29
    orr     r4, r4, r5, lsl #3
    orr     r4, r4, #TOP_BIT
    str     r4, [r0, #32]
    bx      lr
.endm

routine field_multiply
    str     lr, [sp, #RETURN]
    multiply_columns
    reduce_columns

routine field_square
    str     lr, [sp, #RETURN]
    square_columns
    reduce_columns

#include "curves/fast/fep256_formulas.inc"
