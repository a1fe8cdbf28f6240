/* XScale: the field of 2^255 - 19. limbs.inc has the registers.
 *
 * 2^261 is 1216. Carries go round once and end in limb 1, which has room for them: its set bit is bit 30.
 *
 * Cycles: 345 or 195 for the columns, and 13 a limb to fold and carry them; 8 a limb to add or subtract.
 */
#include "curves/fast/fe25519.h"
#include "limbs.inc"

#define WRAP 1216
#define WIDE_BIT 0x40000000

/* ---- Sums: r3 = limb 1 so far. The sums of two neighbouring limbs are in r6 and r7. ---- */

.macro sum_limb operation, shift, i, a, b, sum, last
    \operation \sum, \a, \b
    .if \i
    fetch   ((\i+2)%9), \a, \b
    .endif
    sub     \sum, \sum, #LIMB_BIT
    add     \sum, \sum, \last, \shift #29
    to_limb r10, \sum
    str     r10, [r0, #4 * \i]
.endm

/* The 8 that limb 1 holds back covers a negative carry. */
.macro sum operation, shift
    fetch   1, r6, r7
    fetch   2, r4, r5
    fetch   3, r8, r9
    \operation r7, r6, r7
    sub     r7, r7, #WIDE_BIT + 8
    bic     r3, r7, #0xe0000000
    .irp i, 2, 4, 6
    sum_limb \operation, \shift, \i, r4, r5, r6, r7
    sum_limb \operation, \shift, (\i+1), r8, r9, r7, r6
    .endr
    \operation r6, r4, r5
    sub     r6, r6, #LIMB_BIT
    add     r6, r6, r7, \shift #29
    \operation r7, r8, r9
    mov     r4, r6, \shift #29
    to_limb r10, r6
    add     r5, r4, r4, lsl #3
    sub     r7, r7, #LIMB_BIT
    add     r5, r4, r5, lsl #1
    str     r10, [r0, #32]
    add     r7, r7, r5, lsl #6
    add     r3, r3, #8
    add     r3, r3, r7, \shift #29
    finish_limbs r7
.endm

.macro finish_limbs first
    to_limb r10, \first
    orr     r3, r3, #WIDE_BIT
    str     r10, [r0]
    str     r3, [r0, #4]
    bx      lr
.endm

routine field_add
    sum     add, lsr

routine field_subtract
    sum     sub, asr

/* r7:r6 = the sum, r8 = the carry, r11 = the factor. */
.macro a24_limb i, next
    add     r6, r4, r8
    mov     r7, #0
    umlal   r6, r7, r5, r11
    fetch   \next, r4, r5
    mov     r8, r6, lsr #29
    sub     r4, r4, #LIMB_BIT
    orr     r8, r8, r7, lsl #3
    .if \i == 1
    bic     r3, r6, #0xe0000000
    .else
    to_limb r10, r6
    str     r10, [r0, #4 * \i]
    .endif
.endm

routine field_add_a24
    fetch   1, r4, r5
    mov     r11, #121666 & 0x3fc00
    add     r11, r11, #121666 & 0x3fc
    add     r11, r11, #121666 & 3
    mov     r8, #-WIDE_BIT
    .irp i, 1, 2, 3, 4, 5, 6, 7, 8
    a24_limb \i, ((\i+1)%9)
    .endr
    mov     r9, #WRAP
    mla     r6, r8, r9, r4
    mov     r7, #0
    umlal   r6, r7, r5, r11
    add     r3, r3, r6, lsr #29
    add     r3, r3, r7, lsl #3
    finish_limbs r6

/* ---- Products: r2 = 1216 and r3 = 8 * 1216, for the two words of a high column in r11:r10. ----
 *
 * The columns take turns in three pairs. `keep` ends with the last column's limb, without its set bit.
 */
.macro fold_column k, low, high, last_low, last_high, next_low, next_high, keep
    umlal   \low, \high, r11, r3
    .if \k < 8
    ldrd    r10, r11, [sp, #8 * (\k + 9)]
    .endif
    .ifnb \keep
    bic     \keep, \last_low, #0xe0000000
    .else
    to_limb r1, \last_low
    .endif
    .if \k < 8
    umlal   \low, \high, r10, r2
    .endif
    .ifb \keep
    str     r1, [r0, #4 * (\k - 1)]
    .endif
    .if \k < 8
    ldrd    \next_low, \next_high, [sp, #8 * (\k + 1)]
    carry_column \low, \high, \last_low, \last_high, LESS_NEXT_BIT, lsr
    .else
    carry_column \low, \high, \last_low, \last_high, 0, lsr
    .endif
.endm

.macro reduce_columns
    ldrd    r10, r11, [sp, #72]
    mov     r2, #WRAP
    ldrd    r4, r5, [sp]
    mov     r3, #8 * WRAP
    ldrd    r6, r7, [sp, #8]
    umlal   r4, r5, r10, r2
    /* What the set bits of limbs 0 and 1 add. */
    subs    r6, r6, #WIDE_BIT + 1
    sbc     r7, r7, #0
    fold_column 1, r6, r7, r4, r5, r8, r9, keep=r12
    fold_column 2, r8, r9, r6, r7, r4, r5, keep=lr
    .irp k, 3, 6
    fold_column \k, r4, r5, r8, r9, r6, r7
    fold_column (\k+1), r6, r7, r4, r5, r8, r9
    fold_column (\k+2), r8, r9, r6, r7, r4, r5
    .endr

    mov     r4, r8, lsr #29
    mov     r7, #0
    mla     r6, r4, r2, r12
    to_limb r1, r8
    umlal   r6, r7, r9, r3
    str     r1, [r0, #32]
    ldr     r12, [sp, #SLOTS]
    add     r3, lr, r6, lsr #29
    ldr     lr, [sp, #RETURN]
    add     r3, r3, r7, lsl #3
    finish_limbs r6
.endm

routine field_multiply
    str     lr, [sp, #RETURN]
    multiply_columns
    reduce_columns

routine field_square
    str     lr, [sp, #RETURN]
    square_columns
    reduce_columns

#include "curves/fast/fe25519_formulas.inc"
