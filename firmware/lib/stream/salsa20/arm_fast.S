/* Salsa20's blocks for the XScale and the Cortex-M4, unrolled. Two quarter-rounds run side by side, on two
 * quadrants of the matrix. The upper left and the lower right quadrant take turns in the same registers.
 *
 * Registers
 *   r0-r3  words 0, 5, 4, 1 or 11, 14, 10, 15     r4-r7  words 2, 3, 6, 7     r8-r11  words 8, 9, 12, 13
 *   r12, lr  sums
 *
 * Cycles on the XScale
 *   A round is four quarter-rounds of 8, and 7 to change the quadrant: 39. A block takes about 920.
 */
#include "common/arm_stream.inc"

#if CB_SHIFTED_OPERANDS

/* The quadrants on the stack, each in the order of its registers. */
#define UPPER 0
#define LOWER 16

.macro sums x0, y0, x1, y1
    add r12, \x0, \y0
    add lr, \x1, \y1
.endm

.macro xor_sums z0, z1, bits
    eor \z0, \z0, r12, ror #32 - \bits
    eor \z1, \z1, lr, ror #32 - \bits
.endm

/* Section 3 of the specification. With `old` and `new` it also changes the quadrant, pair by pair as the
 * words become final: b0 and d1 are a pair, and so are a0 and a1.
 */
.macro two_quarter_rounds a0, b0, c0, d0, a1, b1, c1, d1, old, new, early=0, late=0
    sums \a0, \d0, \a1, \d1
    xor_sums \b0, \b1, 7
    sums \b0, \a0, \b1, \a1
    xor_sums \c0, \c1, 9
    sums \c0, \b0, \c1, \b1
    xor_sums \d0, \d1, 13
    sums \d0, \c0, \d1, \c1
    .ifnb \old
        strd \b0, \d1, [sp, #\old + \early]
        ldrd \b0, \d1, [sp, #\new + \early]
    .endif
    xor_sums \a0, \a1, 18
    .ifnb \old
        strd \a0, \a1, [sp, #\old + \late]
        ldrd \a0, \a1, [sp, #\new + \late]
    .endif
.endm

function cb_salsa20_xor_blocks
    open_frame 32
    mov lr, r0
1:  fetch_four lr, 11, 14, 10, 15
    strd r8, r9, [sp, #LOWER]
    strd r10, r11, [sp, #LOWER + 8]
    fetch_four lr, 8, 9, 12, 13
    load_words lr, 0, r0, r3, r4, r5, r2, r1, r6, r7
    adds r8, r8, #1
    adc r9, r9, #0
    store_words lr, 32, r8, r9
    .rept 10
        two_quarter_rounds r0, r2, r8, r10, r1, r9, r11, r3, UPPER, LOWER, early=8
        two_quarter_rounds r2, r1, r4, r6, r3, r5, r7, r0
        two_quarter_rounds r2, r0, r8, r9, r3, r10, r11, r1, LOWER, UPPER, late=8
        two_quarter_rounds r0, r3, r4, r5, r1, r6, r7, r2
    .endr

    ldr r12, [sp, #CONTEXT]
    strd r8, r9, [sp, #UPPER]
    strd r10, r11, [sp, #UPPER + 8]
    fetch_four r12, 0, 1, 2, 3
    add_four r0, r3, r4, r5
    fetch_four r12, 4, 5, 6, 7
    load_words sp, OUT, lr, r12
    add_four r2, r1, r6, r7
    emit_four r0, r3, r4, r5, 0, 1, 2, 3
    ldr r3, [sp, #CONTEXT]
    emit_four r2, r1, r6, r7, 4, 5, 6, 7
    ldrd r4, r5, [sp, #UPPER]
    ldrd r6, r7, [sp, #UPPER + 8]
    fetch_four r3, 8, 9, 12, 13
    add_four r4, r5, r6, r7
    emit_four r4, r5, r6, r7, 8, 9, 12, 13
    ldrd r4, r5, [sp, #LOWER]
    ldrd r6, r7, [sp, #LOWER + 8]
    fetch_four r3, 11, 14, 10, 15
    add_four r4, r5, r6, r7
    emit_four r4, r5, r6, r7, 11, 14, 10, 15
    advance_message 64
    mov lr, r3
    bne 1b
    close_frame

#endif
