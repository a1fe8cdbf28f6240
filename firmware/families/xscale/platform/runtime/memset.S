/* r0 to (kept), r1 the byte, r2 bytes left, ip the next byte to write. By words where `to` is aligned. */
#include "../assembly.inc"

function memset
    mov ip, r0
    and r1, r1, #0xff
    tst r0, #3
    bne 2f
    orr r1, r1, r1, lsl #8
    orr r1, r1, r1, lsl #16
1:  subs r2, r2, #4
    strhs r1, [ip], #4
    bhi 1b
    bxeq lr
    add r2, r2, #4
2:  subs r2, r2, #1
    strbhs r1, [ip], #1
    bhi 2b
    bx lr
