/* The circuit of sbox_circuit.h for ARM and Thumb-2, in place on the bit planes in r0 to r7.
 *
 * Wires keep their names, and each gate ends with the register that it sets. The order of the gates is the
 * one with the fewest spills that a search by annealing found for 14 registers. Two gates lie between each
 * reload and its use, which hides the XScale's latency.
 */
#ifndef CB_AES_SBOX_CIRCUIT_INC
#define CB_AES_SBOX_CIRCUIT_INC

/* At the bottom of the caller's frame. */
#define SPILLED_WIRES 13

.macro hold wire, register
    .ifdef .Lheld_\wire
        .unreq wire_\wire
    .endif
    .set .Lheld_\wire, 1
    wire_\wire .req \register
.endm

.macro sum wire, a, b, register
    eor \register, wire_\a, wire_\b
    hold \wire, \register
.endm

.macro product wire, a, b, register
    and \register, wire_\a, wire_\b
    hold \wire, \register
.endm

.macro spill wire
    .set .Lslot_\wire, .Lslots
    .set .Lslots, .Lslots + 1
    wide str, wire_\wire, [sp, #4 * .Lslot_\wire]
.endm

.macro reload wire, register
    wide ldr, \register, [sp, #4 * .Lslot_\wire]
    hold \wire, \register
.endm

.macro substitute
    .set .Lslots, 0
    hold x0, r7
    hold x1, r6
    hold x2, r5
    hold x3, r4
    hold x4, r3
    hold x5, r2
    hold x6, r1
    hold x7, r0

    sum y13, x0, x6, lr
    sum t0, x1, x2, r8
    sum y1, t0, x7, r11
    sum y9, x0, x3, r5
    sum y14, x3, x5, r9
    sum y5, y1, x6, r1
    sum y4, y1, x3, r4
    product t8, y5, y1, r10
    sum y2, y1, x0, r12
    spill y1
    sum y12, y13, y14, r11
    sum t1, x4, y12, r3
    sum y20, t1, x1, r6
    spill y5
    sum y11, y20, y9, r1
    spill y20
    sum y7, x7, y11, r6
    spill y12
    product t10, y2, y7, r11
    sum y15, t1, x5, r3
    spill y2
    sum y10, y15, t0, r12
    spill y7
    product t12, y9, y11, r6
    sum y16, t0, y11, r8
    spill y9
    sum y17, y10, y11, r5
    spill y11
    product t13, y14, y17, r1
    spill y17
    product t7, y13, y16, r5
    sum t9, t8, t7, r10
    spill y14
    sum y18, x0, y16, r9
    sum t14, t13, t12, r1
    sum y8, x0, x5, r2
    sum y21, y13, y16, r7
    spill y13
    product t15, y8, y10, lr
    sum t19, t9, t14, r10
    spill y16
    product t5, y4, x7, r8
    sum t23, t19, y21, r7
    reload y12, r10
    sum t16, t15, t12, r6
    sum t11, t10, t7, r5
    product t2, y12, y15, r10
    sum t6, t5, t2, r8
    sum t20, t11, t16, r11
    sum y6, y15, x7, r5
    reload y5, lr
    sum t18, t6, t16, r6
    sum t24, t20, y18, r8
    sum y3, y5, y8, lr
    product t3, y3, y6, r9
    sum t4, t3, t2, r11
    reload y20, r9
    sum t17, t4, t14, r1
    sum y19, y10, y8, r10
    sum t21, t17, y20, r1
    sum t30, t23, t24, r9
    product t26, t21, t23, r11
    sum t22, t18, y19, r6
    sum t31, t22, t26, r10
    product t32, t31, t30, r10
    sum t25, t21, t22, r1
    sum t33, t32, t24, r9
    sum t27, t24, t26, r10
    sum t35, t27, t33, r11
    product t36, t24, t35, r8
    product t28, t25, t27, r11
    sum t34, t23, t33, r7
    sum t37, t36, t34, r7
    sum t29, t28, t22, r6
    sum t38, t27, t36, r8
    product t39, t29, t38, r8
    sum t42, t29, t33, r10
    sum t40, t25, t39, r1
    product z2, t33, x7, r11
    sum t44, t33, t37, r0
    reload y12, r8
    product z11, t33, y4, r9
    product z10, t37, y3, r4
    product z9, t44, y12, lr
    reload y9, r8
    product z0, t44, y15, r0
    sum t41, t40, t37, r3
    product z15, t42, y9, r8
    product z8, t41, y10, r12
    product z1, t37, y6, r5
    reload y11, r7
    sum t47, z10, z11, r9
    sum t49, z9, z10, r4
    product z6, t42, y11, r7
    reload y14, lr
    sum t45, t42, t41, r10
    spill t47
    reload y17, r9
    product z17, t41, y8, r2
    product z16, t45, y14, r3
    product z7, t45, y17, r9
    sum t46, z15, z16, r8
    reload y16, r10
    sum t55, z16, z17, lr
    reload y1, r3
    sum t43, t29, t40, r2
    product z3, t43, y16, r10
    product z4, t40, y1, r3
    sum t54, z6, z7, r7
    sum t53, z0, z3, r0
    sum t52, z7, z8, r9
    sum t58, z4, t46, r12
    sum t63, t49, t58, r4
    sum t59, z3, t54, r7
    sum t64, z4, t59, r10
    reload y13, r3
    sum t62, t52, t58, r9
    sum t66, z1, t63, r12
    reload y7, r5
    product z12, t43, y13, r3
    reload y5, r2
    sum s0, t59, t63, r7
    reload y2, r4
    product z5, t29, y7, r5
    product z13, t40, y5, r1
    product z14, t29, y2, r2
    sum t51, z2, z5, r6
    sum s3, t53, t66, r4
    sum t50, z2, z12, r11
    sum t57, t50, t53, r11
    sum t48, z5, z13, r1
    sum t61, z14, t57, r5
    sum t60, t46, t57, r0
    reload t47, r2
    sum t65, t61, t62, r5
    sum s7, t48, t60, r0
    sum s5, t47, t65, r2
    sum t67, t64, t65, r5
    sum t56, z12, t48, r1
    sum s2, t55, t67, r5
    sum s6, t56, t62, r1
    sum s4, t51, t66, r3
    sum s1, t64, s3, r6
.endm

#endif
