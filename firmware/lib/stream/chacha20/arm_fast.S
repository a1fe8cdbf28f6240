/* ChaCha20's blocks for the XScale and the Cortex-M4, unrolled. No rotation is an instruction of its own:
 * between quarter-rounds the second row lacks its rotation by 7, and the last its rotation by 8.
 *
 * Registers
 *   r0-r3  words 0 to 3     r4-r7  words 4 to 7     r10-r12, lr  words 12 to 15
 *   r8-r9  words 8 and 9, or 10 and 11; the other pair is on the stack
 *
 * Cycles on the XScale
 *   A round is four quarter-rounds of 8, and 3 to change the pair: 35. A block takes about 830.
 */
#include "common/arm_stream.inc"

#if CB_SHIFTED_OPERANDS

/* Words 8 to 15, on the stack. */
#define SPILLED(word) (4 * ((word) - 8))
/* cb_chacha20_ctx begins with word 4. */
#define INPUT(word) (4 * ((word) - 4))

/* For two quarter-rounds: x += y, z ^= x. y and z lack rotations by so many bits. */
.macro step x0, x1, y0, y1, y_bits, z0, z1, z_bits
    rotated add, \x0, \x0, \y0, -\y_bits
    rotated add, \x1, \x1, \y1, -\y_bits
    rotated eor, \z0, \x0, \z0, -\z_bits
    rotated eor, \z1, \x1, \z1, -\z_bits
.endm

/* RFC 8439, 2.1. */
.macro two_quarter_rounds a0, a1, b0, b1, d0, d1, b_bits=7, d_bits=8
    step \a0, \a1, \b0, \b1, \b_bits, \d0, \d1, \d_bits
    step r8, r9, \d0, \d1, 16, \b0, \b1, \b_bits
    step \a0, \a1, \b0, \b1, 12, \d0, \d1, 16
    step r8, r9, \d0, \d1, 8, \b0, \b1, 12
.endm

.macro change_pair old, new
    strd r8, r9, [sp, #SPILLED(\old)]
    ldrd r8, r9, [sp, #SPILLED(\new)]
.endm

.macro double_round b_bits=7, d_bits=8
    two_quarter_rounds r0, r1, r4, r5, r10, r11, \b_bits, \d_bits
    change_pair 8, 10
    two_quarter_rounds r2, r3, r6, r7, r12, lr, \b_bits, \d_bits
    two_quarter_rounds r0, r1, r5, r6, lr, r10
    change_pair 10, 8
    two_quarter_rounds r2, r3, r7, r4, r11, r12
.endm

/* "expand 32-byte k" */
.macro load_constants a, b, c, d
    ldr \a, =0x61707865
    ldr \b, =0x3320646e
    ldr \c, =0x79622d32
    ldr \d, =0x6b206574
.endm

function cb_chacha20_xor_blocks
    open_frame 32
1:  load_words r0, INPUT(10), r2, r3, r10, r11, r12, lr
    load_words r0, INPUT(4), r4, r5, r6, r7, r8, r9
    strd r2, r3, [sp, #SPILLED(10)]
    load_constants r0, r1, r2, r3
    double_round 0, 0
    .rept 9
        double_round
    .endr

    store_words sp, SPILLED(8), r8, r9
    store_words sp, SPILLED(12), r10, r11, r12, lr
    load_words sp, OUT, lr, r12
    load_constants r8, r9, r10, r11
    add_four r0, r1, r2, r3
    emit_four r0, r1, r2, r3, 0, 1, 2, 3
    ldr r0, [sp, #CONTEXT]
    ldr r1, [sp, #SPILLED(8)]
    ldrd r2, r3, [sp, #SPILLED(10)]
    load_words r0, INPUT(4), r8, r9, r10, r11
    add_four r4, r5, r6, r7, 7
    emit_four r4, r5, r6, r7, 4, 5, 6, 7
    ldr r4, [sp, #SPILLED(9)]
    load_words r0, INPUT(8), r8, r9, r10, r11
    add_four r1, r4, r2, r3
    emit_four r1, r4, r2, r3, 8, 9, 10, 11
    load_words r0, INPUT(12), r8, r9, r10, r11
    ldrd r4, r5, [sp, #SPILLED(12)]
    add r1, r8, #1
    ldrd r6, r7, [sp, #SPILLED(14)]
    str r1, [r0, #INPUT(12)]
    add_four r4, r5, r6, r7, 8
    emit_four r4, r5, r6, r7, 12, 13, 14, 15
    advance_message 64
    bne 1b
    close_frame
    .ltorg

#endif
