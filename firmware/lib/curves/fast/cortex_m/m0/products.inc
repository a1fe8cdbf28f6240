/* Cortex-M0+: products of 8 words, by one level of Karatsuba over products of 4.
 *
 * MULS keeps the carry flag. So the products of one half-word with the low halves of four words, or with
 * their high halves, make one chain at 3 cycles each. Low times high is 16 bits out of line: all such
 * products are summed first and shifted once, and the others are added to that.
 *
 * r8-r10 and r6 = the low halves of b, r11, r12, lr and r7 = its high halves; r4 = a half of a; r5 = a
 * product; r0-r3 = a window on the sum. Cycles: 308 for a product of 4 words, and 204 for a square.
 */

/* The frame: L = a0 b0 and H = a1 b1, which become the result; M; and what waits for a later pass. */
#define PRODUCT 0
#define MIDDLE_TERM 64
#define WAITING 96
#define LOCALS 120
/* Above it: |a0 - a1| and a sign, a, and the arguments. */
#define DIFFERENCE LOCALS
#define SIGN (LOCALS + 16)
#define FACTOR_A (LOCALS + 20)
#define OUT (LOCALS + 52)
#define FACTOR_B (LOCALS + 56)

/* Leaves the return address on top of the stack. */
#define UNWIND (LOCALS + 60)

.macro load_four offset
    add     r0, sp, #\offset
    ldm     r0, {r0-r3}
.endm

.macro store_four offset, pointer=r4
    add     \pointer, sp, #\offset
    stm     \pointer!, {r0-r3}
.endm

/* r0-r3 = |r0-r3 - r4-r7|, and r4 is all ones if that was negative. */
.macro absolute_difference
    subs    r0, r4
    sbcs    r1, r5
    sbcs    r2, r6
    sbcs    r3, r7
    sbcs    r4, r4
    .irp word, r0, r1, r2, r3
    eors    \word, r4
    .endr
    subs    r0, r4
    .irp word, r1, r2, r3
    sbcs    \word, r4
    .endr
.endm

.macro split_word word, low, high, spare
    uxth    \spare, \word
    mov     \low, \spare
    lsrs    \word, #16
    mov     \high, \word
.endm

/* `spare` may be r6. */
.macro split b0, b1, b2, b3, spare
    split_word \b0, r8, r11, \spare
    split_word \b1, r9, r12, \spare
    split_word \b2, r10, lr, \spare
    uxth    r6, \b3
    lsrs    r7, \b3, #16
.endm

/* `word` gains r4 times `half`, by the instruction `operation`. */
.macro term operation, word, half
    mov     r5, \half
    muls    r5, r4, r5
    \operation \word, r5
.endm

/* The same, when r4 is needed no more. */
.macro last_term operation, word, low_register
    muls    r4, \low_register, r4
    \operation \word, r4
.endm

/* r4 = a half of a word in the frame. */
.macro low_half offset
    ldr     r4, [sp, #\offset]
    uxth    r4, r4
.endm

.macro high_half offset
    ldr     r4, [sp, #\offset]
    lsrs    r4, #16
.endm

/* The top word is small before this row, so nothing carries out. */
.macro times_highs w0, w1, w2, w3
    term    adds, \w0, r11
    term    adcs, \w1, r12
    term    adcs, \w2, lr
    last_term adcs, \w3, r7
.endm

/* The lowest word is then finished, and its register takes the carry. */
.macro times_lows w0, w1, w2, w3, offset
    term    adds, \w0, r8
    term    adcs, \w1, r9
    term    adcs, \w2, r10
    last_term adcs, \w3, r6
    str     \w0, [sp, #\offset]
    movs    \w0, #0
    adcs    \w0, \w0
.endm

.macro first_times_highs
    mov     r0, r11
    mov     r1, r12
    mov     r2, lr
    movs    r3, r7
    .irp word, r0, r1, r2, r3
    muls    \word, r4, \word
    .endr
.endm

.macro crossed_rows out, a, i, w0, w1, w2, w3
    low_half (\a+4*\i)
    times_highs \w0, \w1, \w2, \w3
    high_half (\a+4*\i)
    times_lows \w0, \w1, \w2, \w3, (\out+4*\i)
.endm

.macro straight_rows out, a, i, w0, w1, w2, w3
    high_half (\a+4*\i-4)
    times_highs \w0, \w1, \w2, \w3
    low_half (\a+4*\i)
    times_lows \w0, \w1, \w2, \w3, (\out+4*\i)
.endm

/* high = (high:low << 16) >> 32 */
.macro shift_in high, low, spare
    lsls    \high, #16
    lsrs    \spare, \low, #16
    orrs    \high, \spare
.endm

.macro shift_out low, high, spare
    lsrs    \low, #16
    lsls    \spare, \high, #16
    orrs    \low, \spare
.endm

/* r0-r3 <<= 16, with the top half of `below` coming in. */
.macro shift_window below, spare
    shift_in r3, r2, \spare
    shift_in r2, r1, \spare
    shift_in r1, r0, \spare
    .ifnb \below
    shift_in r0, \below, \spare
    .else
    lsls    r0, #16
    .endif
.endm

/* The 4 words at `a` times those that have been split. The low half goes to `out`, and the high half stays in
 * r0-r3. With `adds`, the product gains what r0-r3 hold at first.
 */
.macro multiply_four out, a, adds=0
    .if \adds
    uxth    r4, r0
    str     r4, [sp, #WAITING + 16]
    shift_out r0, r1, r5
    shift_out r1, r2, r5
    shift_out r2, r3, r5
    lsrs    r3, #16
    crossed_rows \out, \a, 0, r0, r1, r2, r3
    .else
    low_half \a
    first_times_highs
    high_half \a
    times_lows r0, r1, r2, r3, \out
    .endif
    crossed_rows \out, \a, 1, r1, r2, r3, r0
    crossed_rows \out, \a, 2, r2, r3, r0, r1
    crossed_rows \out, \a, 3, r3, r0, r1, r2

    ldr     r4, [sp, #\out + 12]
    shift_window r4, r5
    store_four WAITING
    load_four \out
    shift_window , r5
    .if \adds
    ldr     r4, [sp, #WAITING + 16]
    orrs    r0, r4
    .endif

    low_half \a
    times_lows r0, r1, r2, r3, \out
    straight_rows \out, \a, 1, r1, r2, r3, r0
    straight_rows \out, \a, 2, r2, r3, r0, r1
    straight_rows \out, \a, 3, r3, r0, r1, r2
    high_half (\a+12)
    times_highs r0, r1, r2, r3
    add     r4, sp, #WAITING
    ldm     r4, {r4-r7}
    adds    r0, r4
    adcs    r1, r5
    adcs    r2, r6
    adcs    r3, r7
.endm

/* ---- Squares. The chains of the low half push their carries into r7, for those of the high half. ---- */

.macro square_row low, w0, w1, w2, w3
    mov     r4, \low
    movs    \w3, #0
    times_highs \w0, \w1, \w2, \w3
.endm

.macro square_of operation, word, half
    mov     r5, \half
    muls    r5, r5, r5
    \operation \word, r5
.endm

.macro carry_through words:vararg
    movs    r5, #0
    .irp word, \words
    adcs    \word, r5
    .endr
.endm

/* r0-r3 with the 4 words at `offset` in the frame. */
.macro with_four first, others, offset
    ldr     r5, [sp, #\offset]
    \first  r0, r5
    .set .Loffset, \offset
    .irp word, r1, r2, r3
    .set .Loffset, .Loffset + 4
    ldr     r5, [sp, #.Loffset]
    \others \word, r5
    .endr
.endm

/* The square of r0-r3, plus the 4 words at `addend` if that is given. Its halves go as those of a product. */
.macro square_four out, addend
    split   r0, r1, r2, r3, r6
    mov     r4, r8
    first_times_highs
    str     r0, [sp, #\out]
    square_row r9, r1, r2, r3, r0
    str     r1, [sp, #\out + 4]
    square_row r10, r2, r3, r0, r1
    str     r2, [sp, #\out + 8]
    square_row r6, r3, r0, r1, r2
    str     r3, [sp, #\out + 12]
    movs    r4, r3
    lsrs    r3, r2, #16
    shift_in r2, r1, r5
    shift_in r1, r0, r5
    shift_in r0, r4, r5
    add     r4, sp, #WAITING
    stm     r4!, {r0-r3, r7}
    load_four \out
    shift_window , r5

    mov     r4, r8
    term    adds, r1, r9
    term    adcs, r2, r10
    last_term adcs, r3, r6
    adcs    r7, r7
    mov     r4, r11
    term    adds, r2, r12
    term    adcs, r3, lr
    adcs    r7, r7
    mov     r4, r9
    term    adds, r3, r10
    adcs    r7, r7
    adds    r0, r0
    .irp word, r1, r2, r3, r7
    adcs    \word, \word
    .endr
    square_of adds, r0, r8
    square_of adcs, r1, r11
    square_of adcs, r2, r9
    square_of adcs, r3, r12
    adcs    r7, r7
    .set .Lextra, 0
    .ifnb \addend
    with_four adds, adcs, \addend
    adcs    r7, r7
    .set .Lextra, 1
    .endif
    store_four \out

    add     r0, sp, #WAITING
    ldm     r0, {r0-r4}
    mov     r8, r4
    lsrs    r5, r7, #4 + .Lextra
    term    adcs, r0, r11
    term    adcs, r1, r12
    term    adcs, r2, lr
    carry_through r3
    lsrs    r5, r7, #5 + .Lextra
    movs    r4, r6
    term    adcs, r0, r9
    term    adcs, r1, r10
    carry_through r2, r3
    lsrs    r5, r7, #3 + .Lextra
    mov     r4, r12
    term    adcs, r0, lr
    carry_through r1, r2, r3
    lsrs    r5, r7, #2 + .Lextra
    .irp word, r0, r1, r2, r3
    adcs    \word, \word
    .endr
    lsrs    r5, r7, #1 + .Lextra
    square_of adcs, r0, r10
    square_of adcs, r1, lr
    square_of adcs, r2, r6
    square_of adcs, r3, r8
    .ifnb \addend
    lsrs    r7, #1
    carry_through r0, r1, r2, r3
    .endif
.endm

/* ---- Karatsuba ----
 *
 * With B = 2^128, L = L0 + L1 B and H + L1 = U + V B, the product is (1 + B)(L0 + U B + V B^2) -+ M B.
 * U is in its place in the frame, and V is in r0-r3. r7 is all ones if M is taken away, and else 0.
 */
.macro combine signed
    mov     r8, r0
    mov     r9, r1
    mov     r10, r2
    mov     r11, r3
    .if \signed
    load_four MIDDLE_TERM
    .irp word, r0, r1, r2, r3
    eors    \word, r7
    .endr
    lsrs    r5, r7, #1
    with_four adcs, adcs, (PRODUCT+32)
    .else
    load_four (PRODUCT+32)
    with_four subs, sbcs, MIDDLE_TERM
    .endif
    adcs    r6, r6
    with_four adds, adcs, PRODUCT
    adcs    r6, r6
    store_four (PRODUCT+16)

    .if \signed
    load_four (MIDDLE_TERM+16)
    .irp word, r0, r1, r2, r3
    eors    \word, r7
    .endr
    lsrs    r5, r6, #2
    with_four adcs, adcs, (PRODUCT+32)
    movs    r5, #0
    adcs    r7, r5
    .else
    load_four (PRODUCT+32)
    lsrs    r5, r6, #2
    with_four sbcs, sbcs, (MIDDLE_TERM+16)
    sbcs    r7, r7
    .endif
    lsrs    r6, #1
    add_high r0, r8
    add_high r1, r9
    add_high r2, r10
    add_high r3, r11
    store_four (PRODUCT+32)

    /* r7 is -1, 0 or 1. REV and SXTH keep the carry flag, where a shift would not. */
    rev     r6, r7
    sxth    r6, r6
    mov     r0, r8
    mov     r1, r9
    mov     r2, r10
    mov     r3, r11
    adcs    r0, r7
    adcs    r1, r6
    adcs    r2, r6
    adcs    r3, r6
    stm     r4!, {r0-r3}
.endm

.macro add_high word, register
    mov     r5, \register
    adcs    \word, r5
.endm

/* These two open the frame, and leave the product in it. */
.macro multiply_words
    push    {r0, r2, lr}
    ldm     r1, {r0-r7}
    push    {r0-r7}
    absolute_difference
    push    {r0-r4}
    sub     sp, #LOCALS
    ldr     r0, [sp, #FACTOR_B]
    ldm     r0, {r0-r7}
    absolute_difference
    str     r4, [sp, #WAITING + 20]
    split   r0, r1, r2, r3, r6
    multiply_four MIDDLE_TERM, DIFFERENCE
    store_four (MIDDLE_TERM+16)
    ldr     r0, [sp, #FACTOR_B]
    ldm     r0, {r0-r3}
    split   r0, r1, r2, r3, r6
    multiply_four PRODUCT, FACTOR_A
    ldr     r7, [sp, #FACTOR_B]
    adds    r7, #16
    ldm     r7!, {r4, r5}
    split_word r4, r8, r11, r6
    split_word r5, r9, r12, r6
    ldm     r7, {r4, r7}
    split_word r4, r10, lr, r6
    uxth    r6, r7
    lsrs    r7, #16
    multiply_four (PRODUCT+32), (FACTOR_A+16), adds=1
    ldr     r7, [sp, #SIGN]
    ldr     r6, [sp, #WAITING + 20]
    eors    r7, r6
    mvns    r7, r7
    combine signed=1
.endm

/* The place of b holds a, which is not copied. */
.macro square_words
    push    {r0, r1, lr}
    sub     sp, #OUT
    ldm     r1, {r0-r7}
    absolute_difference
    square_four MIDDLE_TERM
    store_four (MIDDLE_TERM+16)
    ldr     r0, [sp, #FACTOR_B]
    ldm     r0, {r0-r3}
    square_four PRODUCT
    store_four (PRODUCT+16)
    ldr     r0, [sp, #FACTOR_B]
    adds    r0, #16
    ldm     r0, {r0-r3}
    square_four (PRODUCT+32), (PRODUCT+16)
    combine signed=0
.endm

.macro end_product
    add     sp, #UNWIND
    pop     {pc}
.endm
