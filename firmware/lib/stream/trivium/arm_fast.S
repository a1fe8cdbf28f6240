/* Trivium's blocks for the XScale and the Cortex-M4: 32 steps at once, with the whole state in registers.
 * Each sequence has a ring of four registers, which a block of four words brings back to their places. Only c
 * looks back more than 96 steps, so the oldest register of a and of b is free for the new word.
 *
 * Registers
 *   r0-r3  a     r4-r7  b     r8-r11  c     r12  scratch     lr  the message's word, or a count
 *
 * Cycles of 32 steps on the XScale
 *   Each sequence takes five windows of 2 and an AND: 33 in all. The keystream adds 6, and the message 7.
 */
#include "common/arm_stream.inc"

#if CB_SHIFTED_OPERANDS

#define WARM_UP_BLOCKS (1152 / 128)

/* The 32 bits that began `lag` steps ago lie across two words, `older` and `newer`. */
.macro window to, older, newer, lag
    lsr \to, \older, #(128 - \lag) & 31
    orr \to, \to, \newer, lsl #\lag & 31
.endm

.macro xor_window to, older, newer, lag
    eor \to, \to, \older, lsr #(128 - \lag) & 31
    eor \to, \to, \newer, lsl #\lag & 31
.endm

/* A new word begins as the product of two neighbouring bits of another sequence. */
.macro product new, older, newer, lag
    window \new, \older, \newer, \lag
    window r12, \older, \newer, (\lag + 1)
    and \new, \new, r12
.endm

/* The two taps of that sequence which also go into the keystream. */
.macro output_taps encrypts, new, older, newer, lag, far_older, far_newer, far_lag
    .if \encrypts
        window r12, \older, \newer, \lag
        xor_window r12, \far_older, \far_newer, \far_lag
        eor \new, \new, r12
        eor lr, lr, r12
    .else
        xor_window \new, \older, \newer, \lag
        xor_window \new, \far_older, \far_newer, \far_lag
    .endif
.endm

/* The words of a block from `word` on. The oldest register of each ring comes first. */
.macro words encrypts, word, a0, a1, a2, a3, b0, b1, b2, b3, c0, c1, c2, c3
    .if \encrypts
        ldr lr, [sp, #IN]
    .endif
    product \b0, \a1, \a2, 91
    .if \encrypts
        ldr lr, [lr, #4 * \word]
    .endif
    xor_window \b0, \b1, \b2, 78
    output_taps \encrypts, \b0, \a1, \a2, 66, \a1, \a2, 93
    product \a0, \c0, \c1, 109
    xor_window \a0, \a1, \a2, 69
    output_taps \encrypts, \a0, \c1, \c2, 66, \c0, \c1, 111
    .if \encrypts
        ldr \a1, [sp, #OUT]
    .endif
    product \c0, \b1, \b2, 82
    xor_window \c0, \c1, \c2, 87
    output_taps \encrypts, \c0, \b1, \b2, 69, \b1, \b2, 84
    .if \encrypts
        str lr, [\a1, #4 * \word]
    .endif
    .if \word < 3
        words \encrypts, (\word + 1), \a1, \a2, \a3, \a0, \b1, \b2, \b3, \b0, \c1, \c2, \c3, \c0
    .endif
.endm

.macro block encrypts
    words \encrypts, 0, r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11
.endm

/* The context's history, at r0, from the oldest word of c on. */
#define STATE r0, 8, r8, r1, r5, r9, r2, r6, r10, r3, r7, r11

function cb_trivium_warm_up
    push {r0, r4-r11, lr}
    load_words STATE
    mov lr, #WARM_UP_BLOCKS
1:  block 0
    subs lr, lr, #1
    bne 1b
    ldr r0, [sp], #4
    store_words STATE
    pop {r4-r11, pc}

function cb_trivium_xor_blocks
    open_frame 0
    load_words STATE
1:  block 1
    ldr r12, [sp, #IN]
    ldr r4, [sp, #LENGTH]
    add r0, r0, #16 /* the last word's pointer to the output */
    str r0, [sp, #OUT]
    add r12, r12, #16
    str r12, [sp, #IN]
    subs r4, r4, #16
    str r4, [sp, #LENGTH]
    bne 1b
    ldr r0, [sp, #CONTEXT]
    store_words STATE
    close_frame

#endif
