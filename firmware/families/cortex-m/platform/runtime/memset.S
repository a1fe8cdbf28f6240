/* r0 the next byte to write, r1 and r3 the byte in every place, r2 bytes left, ip the result. */
#include "../assembly.inc"

function memset
    mov ip, r0
    lsls r3, r0, #30
    bne 3f
    uxtb r1, r1
    lsls r3, r1, #8
    orrs r1, r3
    lsls r3, r1, #16
    orrs r1, r3
    movs r3, r1
    subs r2, #8
    blo 2f
1:  stmia r0!, {r1, r3}
    subs r2, #8
    bhs 1b
2:  adds r2, #8
3:  cmp r2, #0
    beq 5f
4:  subs r2, #1
    strb r1, [r0, r2]
    bne 4b
5:  mov r0, ip
    bx lr
