/* Cortex-M4: a formula keeps its last result in r0-r7, and r12 = the slots.
 *
 * Sums are written out in place, with r8-r11 and lr to spare. A product is a call, with r8 = its second
 * factor. Every instruction is wide and so stays aligned: one that is not can cost a cycle.
 */
#include "common/arm.inc"
#include "curves/fast/steps.inc"

/* A formula's frame. It starts with the 16 words of a product. */
#define SPILL 64
#define SLOTS 80
#define RETURN 84
#define MASK 88
#define FRAME 92

.macro routine name
    .section .text.\name, "ax", %progbits
    .balign 4
    .type \name, %function
\name:
.endm

/* Neighbouring loads take a cycle each and one more, and stores a cycle each. */
.macro move_words instruction, base, offset, registers:vararg
    .set .Loffset, \offset
    .irp register, \registers
    \instruction\().w \register, [\base, #.Loffset]
    .set .Loffset, .Loffset + 4
    .endr
.endm

.macro begin_formula name
function \name
    push.w  {r4-r11, lr}
    sub     sp, #FRAME
    mov     r12, r0
    rsb.w   r1, r1, #0
    str     r0, [sp, #SLOTS]
    str     r1, [sp, #MASK]
    .set .Lheld, -1
.endm

.macro end_formula
    add.w   sp, sp, #FRAME
    pop.w   {r4-r11, pc}
.endm

/* A macro NAME_step takes the offset of the operand that is not in registers, and whether that is the first.
 */
.macro step name, out, a, b=-1
    .set .Lreversed, \b >= 0 && \b == .Lheld && \a != .Lheld
    .ifc \name, add_a24
    .set .Lreversed, 0
    .endif
    .if .Lreversed
    \name\()_step (32*\a), 1
    .else
    .if \b == ACC || (\a == ACC && .Lheld != ACC)
    .error "ACC is no longer in registers"
    .endif
    .if \a != .Lheld
    move_words ldr, r12, (32*\a), r0, r1, r2, r3, r4, r5, r6, r7
    .endif
    \name\()_step (32*\b), 0
    .endif
    .if \out != ACC
    move_words str, r12, (32*\out), r0, r1, r2, r3, r4, r5, r6, r7
    .endif
    .set .Lheld, \out
.endm

.macro in_order reversed, instruction, held, loaded
    .if \reversed
    \instruction \held, \loaded, \held
    .else
    \instruction \held, \held, \loaded
    .endif
.endm

/* One instruction on each word of the two operands. */
.macro each_word first, others, offset, reversed
    move_words ldr, r12, \offset, r8, r9, r10, r11
    in_order \reversed, \first, r0, r8
    in_order \reversed, \others, r1, r9
    in_order \reversed, \others, r2, r10
    in_order \reversed, \others, r3, r11
    move_words ldr, r12, (\offset+16), r8, r9, r10, r11
    in_order \reversed, \others, r4, r8
    in_order \reversed, \others, r5, r9
    in_order \reversed, \others, r6, r10
    in_order \reversed, \others, r7, r11
.endm

/* SEL takes its first operand where UADD8 has carried. */
.macro select_step offset, reversed
    ldr.w   lr, [sp, #MASK]
    uadd8   lr, lr, lr
    each_word sel, sel, \offset, (1-\reversed)
.endm

.macro multiply_step offset, reversed
    add.w   r8, r12, #\offset
    bl      field_multiply
.endm

.macro square_step offset, reversed
    bl      field_square
.endm

.macro end_product
    move_words ldr, sp, SLOTS, r12, pc
.endm
