/* The frame and the output of a cb_xor_blocks function (keystream.h) that needs all the registers. */
#ifndef CB_ARM_STREAM_INC
#define CB_ARM_STREAM_INC

#include "arm_words.inc"

/* Leaves `bytes` of scratch at sp, a multiple of 8, and the four arguments above them. */
.macro open_frame bytes
    .set CONTEXT, \bytes + 4
    .set OUT, CONTEXT + 4
    .set IN, CONTEXT + 8
    .set LENGTH, CONTEXT + 12
    push {r0-r11, lr}
    sub sp, sp, #CONTEXT
.endm

.macro close_frame
    add sp, sp, #LENGTH + 4
    pop {r4-r11, pc}
.endm

/* Words i to l at `base` go to r8-r11. */
.macro fetch_four base, i, j, k, l
    ldr r8, [\base, #4 * (\i)]
    ldr r9, [\base, #4 * (\j)]
    ldr r10, [\base, #4 * (\k)]
    ldr r11, [\base, #4 * (\l)]
.endm

/* Adds r8-r11 to four words, which still lack a rotation to the left by `bits`. */
.macro add_four a, b, c, d, bits=0
    rotated add, \a, r8, \a, -\bits
    rotated add, \b, r9, \b, -\bits
    rotated add, \c, r10, \c, -\bits
    rotated add, \d, r11, \d, -\bits
.endm

/* Encrypts words i to l of a block, from r12 to lr, with four words of keystream. It uses r8-r11. */
.macro emit_four a, b, c, d, i, j, k, l
    fetch_four r12, \i, \j, \k, \l
    eor r8, r8, \a
    eor r9, r9, \b
    eor r10, r10, \c
    eor r11, r11, \d
    str r8, [lr, #4 * (\i)]
    str r9, [lr, #4 * (\j)]
    str r10, [lr, #4 * (\k)]
    str r11, [lr, #4 * (\l)]
.endm

/* Moves r12 and lr on by a block, and sets Z if it was the last. It uses r8. */
.macro advance_message bytes
    ldr r8, [sp, #LENGTH]
    add r12, r12, #\bytes
    add lr, lr, #\bytes
    str r12, [sp, #IN]
    str lr, [sp, #OUT]
    subs r8, r8, #\bytes
    str r8, [sp, #LENGTH]
.endm

#endif
