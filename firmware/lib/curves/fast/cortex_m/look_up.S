/* Cortex-M: the look-ups of fe.h, which are one routine here. */
#ifdef __ARM_FEATURE_DSP
#include "curves/fast/arm/look_up.inc"

    begin_look_up cb_fe_look_up
    look_up_eight

#else
#include "common/arm.inc"

/* Half an element at a time, at 22 cycles a row. r1 = the row, lr = the stride, r12 = the end, r0 = a bit for
 * the wanted row, r2 = the mask, r4-r7 = what is found. The stack has `out`, the column and r0's first value.
 */
.macro take word, offset
    ldr     r3, [r1, #\offset]
    ands    r3, r2
    orrs    \word, r3
.endm

.macro look_up_half offset
    ldr     r1, [sp, #4]
    ldr     r0, [sp, #8]
    .irp word, r4, r5, r6, r7
    movs    \word, #0
    .endr
1:  asrs    r2, r0, #31
    lsls    r0, #1
    take    r4, \offset
    take    r5, (\offset+4)
    take    r6, (\offset+8)
    take    r7, (\offset+12)
    add     r1, lr
    cmp     r1, r12
    bne     1b
    ldr     r0, [sp]
    adds    r0, #\offset
    stm     r0!, {r4-r7}
.endm

function cb_fe_look_up
    push    {r4-r7, lr}
    mov     lr, r2
    muls    r3, r2, r3
    adds    r3, r1
    mov     r12, r3
    ldr     r3, [sp, #20]
    movs    r2, #1
    lsls    r2, #31
    lsrs    r2, r3
    push    {r0-r2}
    look_up_half 0
    look_up_half 16
    add     sp, #12
    pop     {r4-r7, pc}
#endif

    .global cb_fe_look_up_packed
    .thumb_set cb_fe_look_up_packed, cb_fe_look_up
