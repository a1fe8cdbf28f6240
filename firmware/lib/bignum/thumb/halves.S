/* Cortex-M0+ and M3: rows, from products of 16 bits by 16. inner.h says what each does.
 *
 * MULS takes a fixed time on both. The M0+ has no longer product, and the M3's ends early on small operands.
 */

/* r4:r7 += \part << 16 */
.macro add_middle part
    lsls    r5, \part, #16
    lsrs    \part, #16
    adds    r7, r5
    adcs    r4, \part
.endm

/* r4:r7 = r5 * r3:r2 + r4, where r2 and r3 have 16 bits each. It changes r1, r5 and r6. 19 cycles. */
.macro product
    uxth    r6, r5
    lsrs    r5, #16
    movs    r7, r6
    muls    r7, r2, r7
    muls    r6, r3, r6
    movs    r1, r5
    muls    r1, r2, r1
    muls    r5, r3, r5
    adds    r7, r4
    movs    r4, #0
    adcs    r4, r5
    add_middle r6
    add_middle r1
.endm

/* r0 = r, lr = a - r, ip = the end of r, r3:r2 = b, r4 = the limb carried. 32 cycles a limb on an M0+. */
.macro row subtracts
    push    {r4-r7, lr}
    subs    r1, r0
    mov     lr, r1
    lsls    r2, #2
    adds    r2, r0
    mov     ip, r2
    uxth    r2, r3
    lsrs    r3, #16
    movs    r4, #0
1:  mov     r5, lr
    ldr     r5, [r0, r5]
    product
    ldr     r5, [r0]
    .if \subtracts
    subs    r5, r7
    sbcs    r7, r7
    subs    r4, r7
    .else
    adds    r5, r7
    movs    r7, #0
    adcs    r4, r7
    .endif
    stmia   r0!, {r5}
    cmp     r0, ip
    bne     1b
    movs    r0, r4
    pop     {r4-r7, pc}
.endm

function cb_bn_add_row
    row     0

function cb_bn_subtract_row
    row     1

/* r0 = r, lr = a, ip = the end of a, r4 = the carry, which is at most 2. */
function cb_bn_add_diagonal
    push    {r4-r7, lr}
    lsls    r2, #2
    adds    r2, r1
    mov     ip, r2
    movs    r4, #0
1:  ldmia   r1!, {r5}
    mov     lr, r1
    uxth    r2, r5
    lsrs    r3, r5, #16
    product
    ldr     r2, [r0]
    ldr     r3, [r0, #4]
    movs    r5, #0
    movs    r6, #0
    adds    r2, r2
    adcs    r3, r3
    adcs    r5, r6
    adds    r2, r7
    adcs    r3, r4
    adcs    r5, r6
    stmia   r0!, {r2, r3}
    movs    r4, r5
    mov     r1, lr
    cmp     r1, ip
    bne     1b
    pop     {r4-r7, pc}
