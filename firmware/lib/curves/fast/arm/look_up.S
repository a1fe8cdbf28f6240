/* XScale: look_up.inc has the registers. */
#include "look_up.inc"

    begin_look_up cb_fe_look_up_packed
    look_up_eight

/* Only P-256 has a table in RAM. Its limbs' set bits are set again, so that they do not depend on the index.
 */
    begin_look_up cb_fe_look_up
    take    0, r4, r5
    take    2, r6, r7
    take    4, r8, r9
    ldr     r0, [r1, #32]
    ldr     lr, [r1, #24]
    movcs   r12, r0
    ldr     r0, [r1, #28]
    movcs   r10, lr
    movcs   r11, r0
    next_row
    .irp limb, r4, r5, r6, r7, r8, r9, r10, r11
    orr     \limb, \limb, #1 << 29
    .endr
    orr     r12, r12, #1 << 27
    stm     r0, {r4-r12}
    pop     {r4-r11, pc}

    .section .note.GNU-stack, "", %progbits
