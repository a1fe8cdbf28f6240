/* r0 to, r1 from, r2 bytes left, r3 data. It copies downwards only where the bytes overlap that way. */
#include "../assembly.inc"

function memmove
    subs r3, r0, r1
    cmp r3, r2
    blo 1f
    ldr r3, =memcpy
    bx r3
1:  subs r2, #1
    ldrb r3, [r1, r2]
    strb r3, [r0, r2]
    bne 1b
    bx lr
    .ltorg
