/* r0 the text, r1 the next byte, r2 data. */
#include "../assembly.inc"

function strlen
    mov r1, r0
1:  ldrb r2, [r1], #1
    cmp r2, #0
    bne 1b
    sub r0, r1, r0
    sub r0, r0, #1
    bx lr
