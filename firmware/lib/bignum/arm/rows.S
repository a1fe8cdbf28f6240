/* ARMv5TE: sums and single rows. inner.h and bignum.h say what each does. TEQ, which ends the loops, leaves the
 * carry alone. */

/* r0 = r, r1 = a, r2 = b, r3 = n. An odd limb, then two a turn: 5 cycles a limb. */
.macro sum operation
    push    {r4-r6}
    add     r6, r1, r3, lsl #2
    tst     r3, #1
    beq     1f
    ldr     r3, [r1], #4
    ldr     r4, [r2], #4
    \operation r3, r3, r4
    str     r3, [r0], #4
1:  teq     r1, r6
    beq     3f
2:  ldr     r3, [r1], #4
    ldr     r4, [r2], #4
    ldr     r5, [r1], #4
    ldr     r12, [r2], #4
    \operation r3, r3, r4
    str     r3, [r0], #4
    \operation r5, r5, r12
    str     r5, [r0], #4
    teq     r1, r6
    bne     2b
3:  pop     {r4-r6}
    mov     r0, #0
.endm

function cb_bn_add
    cmn     r0, #0
    sum     adcs
    movcs   r0, #1
    bx      lr

function cb_bn_subtract
    cmp     r0, r0
    sum     sbcs
    movcc   r0, #1
    bx      lr

/* One limb of a row: `low` is the limb of r, `high` gets the product's top, and `last` has the one before.
 * Subtracting is adding to the complement. */
.macro row_start complement, low, high, limb
    .if \complement
    mvn     \low, \low
    .endif
    umlal   \low, \high, \limb, r3
.endm

.macro row_finish complement, low, last
    adcs    \low, \low, \last
    .if \complement
    mvn     \low, \low
    .endif
    str     \low, [r0], #4
.endm

/* r0 = r, r1 = a, r2 = the end of a, r3 = b, r12 = the high limb carried. An odd limb, then two a turn: 9
 * cycles a limb. */
.macro row complement
    push    {r4-r8}
    mov     r12, #0
    cmn     r0, #0
    tst     r2, #1
    add     r2, r1, r2, lsl #2
    beq     1f
    ldr     r4, [r1], #4
    ldr     r5, [r0]
    row_start \complement, r5, r12, r4
    row_finish \complement, r5, #0
    teq     r1, r2
    beq     2f
1:  ldr     r4, [r1], #4
    ldr     r5, [r0]
    ldr     r7, [r1], #4
    mov     r6, #0
    row_start \complement, r5, r6, r4
    ldr     r8, [r0, #4]
    mov     r4, r12
    mov     r12, #0
    row_start \complement, r8, r12, r7
    row_finish \complement, r5, r4
    row_finish \complement, r8, r6
    teq     r1, r2
    bne     1b
2:  adc     r0, r12, #0
    pop     {r4-r8}
    bx      lr
.endm

function cb_bn_add_row
    row     0

function cb_bn_subtract_row
    row     1

/* r0 = r, r1 = a, r2 = the end of a, r4:r3 = the square, r6:r5 = two limbs of r, r7 = the bit that doubling
 * shifts out. */
function cb_bn_add_diagonal
    push    {r4-r7}
    add     r2, r1, r2, lsl #2
    ldr     r12, [r1], #4
    mov     r7, #0
    cmn     r0, #0
1:  umull   r3, r4, r12, r12
    ldr     r5, [r0]
    ldr     r6, [r0, #4]
    teq     r1, r2
    ldrne   r12, [r1]
    orr     r7, r7, r5, lsl #1
    adcs    r3, r3, r7
    mov     r7, r5, lsr #31
    orr     r7, r7, r6, lsl #1
    adcs    r4, r4, r7
    mov     r7, r6, lsr #31
    str     r3, [r0], #4
    str     r4, [r0], #4
    teq     r1, r2
    add     r1, r1, #4
    bne     1b
    pop     {r4-r7}
    bx      lr
