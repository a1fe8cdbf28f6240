/* r0 the next byte to write, r1 from, r2 bytes left, r3 to r5 data, ip the result.
 * Where both sides are aligned it takes 12 bytes a turn. It copies upwards, which memmove relies on.
 */
#include "../assembly.inc"

function memcpy
    mov ip, r0
    movs r3, r0
    orrs r3, r1
    lsls r3, #30
    bne 3f
    subs r2, #12
    blo 2f
    push {r4, r5}
1:  ldmia r1!, {r3-r5}
    stmia r0!, {r3-r5}
    subs r2, #12
    bhs 1b
    pop {r4, r5}
2:  adds r2, #12
#ifdef __ARM_FEATURE_UNALIGNED
3:  subs r2, #4
    blo 5f
4:  ldr r3, [r1], #4
    str r3, [r0], #4
#else
    subs r2, #4
    blo 5f
4:  ldmia r1!, {r3}
    stmia r0!, {r3}
#endif
    subs r2, #4
    bhs 4b
5:  adds r2, #4
#ifndef __ARM_FEATURE_UNALIGNED
3:
#endif
    /* r2 now counts up to zero from the ends. */
    adds r0, r2
    adds r1, r2
    negs r2, r2
    beq 7f
6:  ldrb r3, [r1, r2]
    strb r3, [r0, r2]
    adds r2, #1
    bne 6b
7:  mov r0, ip
    bx lr
