/* Cortex-M0+, and any other core without UMAAL. A step's routine takes r0 = out, r1 = a and r2 = b, and
 * spoils every register.
 */
#include "common/arm.inc"
#include "curves/fast/steps.inc"

/* A formula's frame holds the address of this slot, which all others are near to, and then its condition. */
#define MIDDLE 5

.macro routine name
    .section .text.\name, "ax", %progbits
    .balign 4
    .type \name, %function
\name:
.endm

.macro begin_formula name
function \name
    push    {r4-r7, lr}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    adds    r0, #32 * MIDDLE
    push    {r0, r1, r3-r7}
.endm

.macro end_formula
    add     sp, #12
    pop     {r4-r7}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {r4-r7, pc}
.endm

.macro point_at register, slot
    .ifnc \register, r0
    movs    \register, r0
    .endif
    .if \slot > MIDDLE
    adds    \register, #32 * (\slot - MIDDLE)
    .elseif \slot < MIDDLE
    subs    \register, #32 * (MIDDLE - \slot)
    .endif
.endm

.macro step name, out, a, b
    ldr     r0, [sp]
    point_at r1, \a
    .ifnb \b
    point_at r2, \b
    .endif
    point_at r0, \out
    bl      field_\name
.endm

routine field_select
    ldr     r3, [sp, #4]
    negs    r3, r3
    .rept 4
    ldm     r1!, {r4, r5}
    ldm     r2!, {r6, r7}
    eors    r6, r4
    eors    r7, r5
    ands    r6, r3
    ands    r7, r3
    eors    r4, r6
    eors    r5, r7
    stm     r0!, {r4, r5}
    .endr
    bx      lr

/* ---- Sums. Between passes, the low half is in `out`, r0 is just past it, and r4-r7 = the high half. ---- */

.macro first_pass first, others
    ldm     r1!, {r4-r7}
    ldm     r2!, {r3}
    \first  r4, r3
    .irp word, r5, r6, r7
    ldm     r2!, {r3}
    \others \word, r3
    .endr
    stm     r0!, {r4-r7}
    ldm     r1!, {r4-r7}
    ldm     r2!, {r1, r3}
    \others r4, r1
    \others r5, r3
    ldm     r2!, {r1, r3}
    \others r6, r1
    \others r7, r3
.endm

/* One chain over the low half, with r1 to spare. */
.macro low_pass first, others, head, tail:vararg
    subs    r0, #16
    ldr     r1, [r0]
    \first  r1, \head
    stm     r0!, {r1}
    .irp operand, \tail
    ldr     r1, [r0]
    \others r1, \operand
    stm     r0!, {r1}
    .endr
.endm
