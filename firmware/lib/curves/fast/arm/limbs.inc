/* XScale: what the two fields share.
 *
 * The multiplier ends early unless one of the top five bits of its second operand is set. So an element has
 * nine limbs, 29 bits apart, and each has one such bit that is always set and counts in its value. That is
 * bit 29, except in one limb of each field. Every step ends by carrying, and sets those bits again.
 *
 * A step's routine takes r0 = out, r1 = a and r2 = b. It keeps r12 = the slots, and spoils the rest.
 */
#include "common/arm.inc"
#include "curves/fast/steps.inc"

/* A formula's frame. It starts with the 17 columns of a product, of 64 bits each. */
#define SLOTS 136
#define MASK 140
#define RETURN 144
#define FRAME 148

#define LIMB_BIT 0x20000000

.macro routine name
    .section .text.\name, "ax", %progbits
    .balign 4
    .type \name, %function
\name:
.endm

.macro begin_formula name
function \name
    push    {r4-r11, lr}
    sub     sp, #FRAME
    mov     r12, r0
    rsb     r1, r1, #0
    str     r0, [sp, #SLOTS]
    str     r1, [sp, #MASK]
.endm

.macro end_formula
    add     sp, #FRAME
    pop     {r4-r11, pc}
.endm

.macro step name, out, a, b
    add     r1, r12, #36 * \a
    .ifnb \b
    add     r2, r12, #36 * \b
    .endif
    add     r0, r12, #36 * \out
    bl      field_\name
.endm

/* limb = the low 29 bits of `sum`, and the bit above them. */
.macro to_limb limb, sum
    bic     \limb, \sum, #0xc0000000
    orr     \limb, \limb, #LIMB_BIT
.endm

/* Loads limb i of a and b. */
.macro fetch i, a, b
    ldr     \a, [r1, #4 * \i]
    ldr     \b, [r2, #4 * \i]
.endm

/* r3 = the mask. It keeps the bits that a and b have in common. */
.macro select_limb i, a, b
    eor     \b, \b, \a
    and     \b, \b, r3
    eor     \a, \a, \b
    str     \a, [r0, #4 * \i]
.endm

routine field_select
    ldr     r3, [sp, #MASK]
    .irp i, 0, 3, 6
    fetch   \i, r4, r5
    fetch   (\i+1), r6, r7
    fetch   (\i+2), r8, r9
    select_limb \i, r4, r5
    select_limb (\i+1), r6, r7
    select_limb (\i+2), r8, r9
    .endr
    bx      lr

/* ---- The columns of a product, without carries ----
 *
 * The multiplier takes a product every 4 cycles, but one sum only every 5. So two neighbouring columns take
 * turns, in r5:r4 and r7:r6, and loads and stores fill the gaps.
 */

.macro begin_columns
    .set .Lturn, 0
    .set .Lcolumn0, -1
    .set .Lcolumn1, -1
.endm

.macro add_to_sum held, low, high, column, a, b
    .if \held == \column
    umlal   \low, \high, \a, \b
    .else
    .if \held >= 0
    strd    \low, \high, [sp, #8 * \held]
    .endif
    umull   \low, \high, \a, \b
    .set \held, \column
    .endif
.endm

.macro term column, a, b
    .if .Lturn % 2
    add_to_sum .Lcolumn1, r6, r7, \column, \a, \b
    .else
    add_to_sum .Lcolumn0, r4, r5, \column, \a, \b
    .endif
    .set .Lturn, .Lturn + 1
.endm

/* Both products have an odd number of terms, so column 16 is in r5:r4. */
.macro end_columns
    strd    r6, r7, [sp, #8 * .Lcolumn1]
    strd    r4, r5, [sp, #8 * .Lcolumn0]
.endm

/* r8 and r9 take turns to hold a limb of a, and r10 and r11 one of b. */
.macro load_factor held, loads, pointer, i, even, odd
    .if \held != \i
    .set \held, \i
    .set \loads, \loads + 1
    .if \loads % 2
    ldr     \odd, [\pointer, #4 * \i]
    .else
    ldr     \even, [\pointer, #4 * \i]
    .endif
    .endif
.endm

.macro waiting_term
    .irp a, 8, 9
    .irp b, 10, 11
    .if .Lwaiting >= 0 && \a == 8 + .Lwaiting_a % 2 && \b == 10 + .Lwaiting_b % 2
    term    .Lwaiting, r\a, r\b
    .endif
    .endr
    .endr
.endm

/* Loads for a[i] b[j], and then makes the term before it. */
.macro next_term i, j
    .if \i >= 0 && \i < 9
    load_factor .Lheld_a, .Lloads_a, r1, \i, r8, r9
    load_factor .Lheld_b, .Lloads_b, r2, \j, r10, r11
    waiting_term
    .set .Lwaiting, \i + \j
    .set .Lwaiting_a, .Lloads_a
    .set .Lwaiting_b, .Lloads_b
    .endif
.endm

/* 81 terms in about 345 cycles. Within two columns, each term shares a factor with the last. */
.macro multiply_columns
    begin_columns
    .irp name, .Lheld_a, .Lheld_b, .Lloads_a, .Lloads_b, .Lwaiting, .Lwaiting_a, .Lwaiting_b
    .set \name, -1
    .endr
    .irp k, 0, 2, 4, 6, 8, 10, 12, 14, 16
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7, 8
    next_term (\k+1-\j), \j
    next_term (\k-\j), \j
    .endr
    .endr
    waiting_term
    end_columns
.endm

/* Runs `line` with limb i's register as its last argument, if there is such a limb. */
.macro with_limb i, line:vararg
    .set .Lplace, 0
    .irp register, r2, r3, r8, r9, r10, r11, r12, lr, r1
    .if .Lplace == \i
    \line, \register
    .exitm
    .endif
    .set .Lplace, .Lplace + 1
    .endr
.endm

.macro load_limb i, register
    ldr     \register, [r1, #4 * \i]
.endm

.macro double_limb unused, register
    add     \register, \register, \register
.endm

.macro square_term column, j, a
    with_limb \j, term \column, \a
.endm

/* 45 terms in about 195 cycles. A limb is doubled after its square, and is the first factor from then on.
 * It spoils r12 and lr.
 */
.macro square_columns
    begin_columns
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8
    with_limb \i, load_limb \i
    .endr
    .irp half, 0, 1, 2, 3, 4, 5, 6, 7, 8
    .irp i, 8, 7, 6, 5, 4, 3, 2, 1, 0
    .if \i <= \half
    with_limb \i, square_term (2*\half), (2*\half-\i)
    .if \i == \half && \i < 8
    with_limb \i, double_limb 0
    .endif
    with_limb \i, square_term (2*\half+1), (2*\half+1-\i)
    .endif
    .endr
    .endr
    end_columns
.endm

/* The sum gains that of the column before it, over 2^29, and `extra` times 2^32. */
.macro carry_column low, high, from_low, from_high, extra, shift
    adds    \low, \low, \from_low, lsr #29
    adc     \high, \high, #\extra
    adds    \low, \low, \from_high, lsl #3
    adc     \high, \high, \from_high, \shift #29
.endm

/* As `extra`: what the set bit of the next column's limb adds. */
#define LESS_NEXT_BIT 0xfc000000

    .section .note.GNU-stack, "", %progbits
