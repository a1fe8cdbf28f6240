/* r0 the text, r1 the bytes read, r2 the last of them. */
#include "../assembly.inc"

function strlen
    movs r1, #0
1:  ldrb r2, [r0, r1]
    adds r1, #1
    cmp r2, #0
    bne 1b
    subs r0, r1, #1
    bx lr
