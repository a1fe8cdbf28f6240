/* r0 and r1 the two sides, r2 the length, r3 the place, r4 and r5 their bytes. */
#include "../assembly.inc"

function memcmp
    push {r4, r5, lr}
    movs r3, #0
    movs r4, #0
1:  cmp r3, r2
    beq 2f
    ldrb r4, [r0, r3]
    ldrb r5, [r1, r3]
    adds r3, #1
    subs r4, r5
    beq 1b
2:  movs r0, r4
    pop {r4, r5, pc}
