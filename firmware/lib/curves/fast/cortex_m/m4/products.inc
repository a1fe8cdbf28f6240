/* Cortex-M4: products of 8 words. The low half goes to the frame, and the high half stays in registers.
 * UMAAL adds two words to a product, and so needs no carry flag.
 */

/* w += a * b for four words a, with `carry` added at the bottom. It then holds the top word. */
.macro row w0, w1, w2, w3, carry, b, a3
    umaal   \w0, \carry, r0, \b
    umaal   \w1, \carry, r1, \b
    umaal   \w2, \carry, r2, \b
    umaal   \w3, \carry, \a3, \b
.endm

.macro fresh_row w0, w1, w2, w3, carry, b, a3, word=-1
    mov.w   \carry, #0
    row     \w0, \w1, \w2, \w3, \carry, \b, \a3
    .if \word >= 0
    str.w   \w0, [sp, #4 * \word]
    .endif
.endm

/* r0-r7 times the number at r8, as four products of halves: 64 cycles for UMAAL, 8 for zeros, 48 for memory.
 * The high half ends in r3, r4, r5, r9, r10, r11, lr, r6.
 */
.macro multiply_words
    str.w   lr, [sp, #RETURN]
    move_words str, sp, SPILL, r4, r5, r6, r7

    /* The two low halves, column by column. It leaves words 4 to 7 in r9-r12. */
    move_words ldr, r8, 0, r4, r5, r6, r7
    umull   lr, r12, r0, r4
    str.w   lr, [sp]
    umull   lr, r11, r0, r5
    umaal   lr, r12, r1, r4
    str.w   lr, [sp, #4]
    umull   lr, r10, r0, r6
    umaal   lr, r11, r1, r5
    umaal   lr, r12, r2, r4
    str.w   lr, [sp, #8]
    umull   lr, r9, r0, r7
    umaal   lr, r10, r1, r6
    umaal   lr, r11, r2, r5
    umaal   lr, r12, r3, r4
    str.w   lr, [sp, #12]
    umaal   r9, r10, r1, r7
    umaal   r9, r11, r2, r6
    umaal   r9, r12, r3, r5
    umaal   r10, r11, r2, r7
    umaal   r10, r12, r3, r6
    umaal   r11, r12, r3, r7

    /* The first's low half and the second's high half. Words 8 to 11 wait in the frame. */
    move_words ldr, r8, 16, r4, r5, r6, r7
    fresh_row r9, r10, r11, r12, lr, r4, r3
    fresh_row r10, r11, r12, lr, r4, r5, r3
    fresh_row r11, r12, lr, r4, r5, r6, r3
    fresh_row r12, lr, r4, r5, r6, r7, r3
    move_words ldr, sp, SPILL, r0, r1, r2, r7
    move_words str, sp, 32, lr, r4, r5, r6

    /* The other way round. */
    mov.w   r3, #0
    move_words ldr, r8, 0, r4, r5, r6, lr
    row     r9, r10, r11, r12, r3, r4, r7
    str.w   r9, [sp, #16]
    fresh_row r10, r11, r12, r3, r4, r5, r7, word=5
    fresh_row r11, r12, r3, r4, r5, r6, r7, word=6
    mov.w   r9, #0
    umaal   r12, r9, r0, lr
    str.w   r12, [sp, #28]
    umaal   r3, r9, r1, lr
    umaal   r4, r9, r2, lr
    umaal   r5, r9, r7, lr

    /* The two high halves. Each row starts with a word that waited. */
    move_words ldr, r8, 16, r6, lr, r12
    move_words ldr, sp, 32, r10, r11
    row     r3, r4, r5, r9, r10, r6, r7
    row     r4, r5, r9, r10, r11, lr, r7
    move_words ldr, sp, 40, lr, r6
    ldr.w   r8, [r8, #28]
    row     r5, r9, r10, r11, lr, r12, r7
    row     r9, r10, r11, lr, r6, r8, r7
.endm

/* out = twice a column of cross products, and that column of the squares, whose carry is in lr. The carry
 * flag serves the doubling alone. An odd column has r12 = 0 as its `a`.
 */
.macro finish_column out, cross, a
    adcs.w  \out, \cross, \cross
    umaal   \out, lr, \a, \a
.endm

.macro low_column word, a
    finish_column r11, r11, \a
    str.w   r11, [sp, #4 * \word]
.endm

/* The square of r0-r7, column by column, in 75 cycles. The high half ends in r3, r4, r5, r11, r9, r10, r8,
 * r6.
 */
.macro square_words
    str.w   lr, [sp, #RETURN]
    mov.w   r12, #0
    umull   r11, lr, r0, r0
    str.w   r11, [sp]
    umull   r11, r8, r0, r1
    adds.w  r11, r11, r11
    umaal   r11, lr, r12, r12
    str.w   r11, [sp, #4]
    mov.w   r11, #0
    umaal   r11, r8, r0, r2
    low_column 2, r1
    umull   r11, r9, r0, r3
    umaal   r11, r8, r1, r2
    low_column 3, r12
    mov.w   r11, #0
    umaal   r11, r9, r0, r4
    umaal   r11, r8, r1, r3
    low_column 4, r2
    umull   r11, r10, r0, r5
    umaal   r11, r9, r1, r4
    umaal   r11, r8, r2, r3
    low_column 5, r12
    mov.w   r11, #0
    umaal   r11, r10, r0, r6
    umaal   r11, r9, r1, r5
    umaal   r11, r8, r2, r4
    low_column 6, r3
    umull   r11, r0, r0, r7
    umaal   r11, r10, r1, r6
    umaal   r11, r9, r2, r5
    umaal   r11, r8, r3, r4
    low_column 7, r12

    /* The cross products of columns 8 to 14 go to r0, r1, r10, r11, r9, r2 and r8. */
    umaal   r0, r10, r1, r7
    umaal   r0, r9, r2, r6
    umaal   r0, r8, r3, r5
    mov.w   r1, #0
    umaal   r1, r10, r2, r7
    umaal   r1, r9, r3, r6
    umaal   r1, r8, r4, r5
    umaal   r10, r9, r3, r7
    umaal   r10, r8, r4, r6
    mov.w   r11, #0
    umaal   r11, r9, r4, r7
    umaal   r11, r8, r5, r6
    umaal   r9, r8, r5, r7
    mov.w   r2, #0
    umaal   r2, r8, r6, r7
    finish_column r3, r0, r4
    finish_column r4, r1, r12
    finish_column r10, r10, r5
    mov.w   r5, r10
    finish_column r11, r11, r12
    finish_column r9, r9, r6
    finish_column r10, r2, r12
    finish_column r8, r8, r7
    adc.w   r6, lr, #0
.endm
