/* The look-ups of fe.h by conditional moves, for the XScale and the Cortex-M4: 2 to 3 cycles a word.
 *
 * r1 = the row, r2 = the stride, r4 and up = what is found. The high half of r3 has a bit for the wanted row,
 * and its low half one that arrives in bit 16 after the last row. r0, lr and perhaps r12 take the loads.
 */
#include "common/arm.inc"

.macro begin_look_up name
function \name
    ldr     r12, [sp]
    push    {r0, r4-r11, lr}
    mov     r4, #0x80000000
    mov     r5, #0x10000
    lsr     r4, r4, r12
    lsr     r3, r5, r3
    lsr     r4, r4, #16
    orr     r3, r3, r4, lsl #16
1:  lsls    r3, r3, #1
.endm

/* Two or three words from word i of the row. */
.macro take i, first, second, third
    ldr     r0, [r1, #4 * \i]
    ldr     lr, [r1, #4 * \i + 4]
    .ifnb \third
    ldr     r12, [r1, #4 * \i + 8]
    ittt    cs
    .else
    itt     cs
    .endif
    movcs   \first, r0
    movcs   \second, lr
    .ifnb \third
    movcs   \third, r12
    .endif
.endm

.macro next_row
    add     r1, r1, r2
    tst     r3, #0x10000
    beq     1b
    ldr     r0, [sp], #4
.endm

.macro look_up_eight
    take    0, r4, r5, r6
    take    3, r7, r8, r9
    take    6, r10, r11
    next_row
    stm     r0, {r4-r11}
    pop     {r4-r11, pc}
.endm
