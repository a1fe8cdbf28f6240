/* ip left, r1 right, r2 bytes left, r0 and r3 data. Stops at the first difference, as C libraries do. */
#include "../assembly.inc"

function memcmp
    mov ip, r0
    mov r0, #0
1:  subs r2, r2, #1
    bxlo lr
    ldrb r0, [ip], #1
    ldrb r3, [r1], #1
    subs r0, r0, r3
    beq 1b
    bx lr
