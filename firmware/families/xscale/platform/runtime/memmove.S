/* r0 to (kept), r1 from, r2 bytes left, r3 data. Copies downwards where `to` lies inside the source. */
#include "../assembly.inc"

function memmove
    sub r3, r0, r1
    cmp r3, r2
    bhs memcpy
    orr r3, r0, r1
    orr r3, r3, r2
    tst r3, #3
    bne 2f
1:  subs r2, r2, #4
    ldr r3, [r1, r2]
    str r3, [r0, r2]
    bne 1b
    bx lr
2:  subs r2, r2, #1
    ldrb r3, [r1, r2]
    strb r3, [r0, r2]
    bne 2b
    bx lr
