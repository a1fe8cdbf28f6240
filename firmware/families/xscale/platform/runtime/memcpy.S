/* r0 to (kept), r1 from, r2 bytes left, ip the next byte to write, r3 data.
 * By words where both sides are aligned, otherwise by bytes. It copies upwards, which memmove relies on.
 */
#include "../assembly.inc"

function memcpy
    mov ip, r0
    orr r3, r0, r1
    tst r3, #3
    bne 3f
    subs r2, r2, #4
    blo 2f
1:  ldr r3, [r1], #4
    subs r2, r2, #4
    str r3, [ip], #4
    bhs 1b
2:  add r2, r2, #4
3:  cmp r2, #0
    bxeq lr
4:  ldrb r3, [r1], #1
    subs r2, r2, #1
    strb r3, [ip], #1
    bne 4b
    bx lr
