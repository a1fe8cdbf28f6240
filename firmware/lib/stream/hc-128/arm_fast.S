/* HC-128's two long loops for the XScale and the Cortex-M4. steps.h says what each does.
 *
 * Registers of the expansion
 *   r3-r11  in turn: the latest seven words, and the two oldest     r12  scratch
 *   r0  the words     r1  the next word's number     r2  the number at which to stop
 * Registers of the steps
 *   r2, r5-r7  in turn: the latest three words and the new one     r8, r9  in turn: the old word and the next
 *   r10-r12  scratch     r0  the word     r1, lr  the halves of the other table     r3  out     r4  in
 *
 * Cycles on the XScale
 *   A word of the expansion takes 13, a step of the setup 12, and a step that encrypts 15.
 */
#include "common/arm_words.inc"

#if CB_SHIFTED_OPERANDS

.macro add_sigma sum, x, first, second, shift
    ror r12, \x, #\first
    eor r12, r12, \x, ror #\second
    eor r12, r12, \x, lsr #\shift
    add \sum, \sum, r12
.endm

/* `count` words. Each argument is named for how far back its word lies. */
.macro expand count, w16, w15, w7, w6, w5, w4, w3, w2, w1
    ldr \w15, [r0, #4]!
    add \w16, \w16, \w7
    add \w16, \w16, r1
    add_sigma \w16, \w2, 17, 19, 10
    add_sigma \w16, \w15, 7, 18, 3
    str \w16, [r0, #60]
    add r1, r1, #1
    .if \count > 1
        expand (\count - 1), \w15, \w7, \w6, \w5, \w4, \w3, \w2, \w1, \w16
    .endif
.endm

function cb_hc_128_expand
    push {r4-r11}
    ldr r3, [r0]
    load_words r0, 36, r5, r6, r7, r8, r9, r10, r11
    add r2, r1, r2
1:  expand 9, r3, r4, r5, r6, r7, r8, r9, r10, r11
    cmp r1, r2
    blo 1b
    pop {r4-r11}
    bx lr

/* `turn` is 1 for P, and -1 for Q. */
.macro step turn, encrypts, new, back3, old, next
    ldrb r10, [r0, #-48]
    ldrb r11, [r0, #-46]
    ldr \next, [r0, #4]
    ldr r10, [r1, r10, lsl #2]
    ldr r11, [lr, r11, lsl #2]
    ldr r12, [r0, #-40]
    rotated eor, \new, \back3, \next, (13 * \turn)
    add r10, r10, r11
    .if \encrypts
        ldr r11, [r4], #4
    .endif
    rotated add, \new, \old, \new, (10 * \turn)
    rotated add, \new, \new, r12, (8 * \turn)
    .if \encrypts
        eor r10, r10, r11
        eor r10, r10, \new
        str r10, [r3], #4
    .else
        eor \new, \new, r10
    .endif
    str \new, [r0], #4
.endm

/* The end is on the stack, and in r4 if there is no message. */
.macro steps turn, encrypts
1:  step \turn, \encrypts, r2, r5, r8, r9
    step \turn, \encrypts, r5, r6, r9, r8
    step \turn, \encrypts, r6, r7, r8, r9
    step \turn, \encrypts, r7, r2, r9, r8
    .if \encrypts
        ldr r10, [sp]
        cmp r0, r10
    .else
        cmp r0, r4
    .endif
    bne 1b
    pop {r3-r11, pc}
.endm

function cb_hc_128_inner_steps
    push {r3-r11, lr}
    add r12, r0, r1, lsl #2
    cmp r1, #512
    ite lo
    addlo r1, r0, #2048
    movhs r1, r0
    add lr, r1, #1024
    mov r0, r12
    load_words r0, -12, r5, r6, r7, r8
    add r4, r0, r2, lsl #2
    teq r3, #0 /* This keeps the carry. */
    bne 3f
    bhs 2f
    steps 1, 0
2:  steps -1, 0

3:  str r4, [sp]
    ldr r4, [sp, #40]
    bhs 4f
    steps 1, 1
4:  steps -1, 1

#endif
