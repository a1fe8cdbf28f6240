/* Any Cortex-M: sums. bignum.h says what each does.
 *
 * r0 = r, r1 = a, r2 = b, r3 = limbs left, r4 and r5 = limbs, r6 = the carry flag between turns, since the
 * count changes the flag. An odd limb, then two a turn: 9.5 cycles a limb on an M0+.
 */
.macro sum_limb operation
    ldmia   r1!, {r4}
    ldmia   r2!, {r5}
    \operation r4, r5
    stmia   r0!, {r4}
.endm

.macro sum operation, carry
    push    {r4-r6, lr}
    movs    r6, #\carry
    lsrs    r3, #1
    bcc     1f
    lsrs    r6, #1
    sum_limb \operation
    adcs    r6, r6
1:  cmp     r3, #0
    beq     3f
2:  lsrs    r6, #1
    sum_limb \operation
    sum_limb \operation
    adcs    r6, r6
    subs    r3, #1
    bne     2b
3:  movs    r0, #\carry
    eors    r0, r6
    pop     {r4-r6, pc}
.endm

function cb_bn_add
    sum     adcs, 0

function cb_bn_subtract
    sum     sbcs, 1
