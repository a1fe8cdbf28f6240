/* The program's start, and the calls of linux.h. */
#include "assembly.inc"

function _start
    ldr r0, [sp] /* argc */
    add r1, sp, #4
    bic sp, sp, #7 /* old kernels align the stack to 4 bytes only */
    bl main
    b linux_exit

.macro wrap name, number
function linux_\name
    push {r4, r5, r7, lr}
    add ip, sp, #16
    ldm ip, {r4, r5}
    system_call \number
    pop {r4, r5, r7, pc}
.endm

    wrap exit, 1
    wrap read, 3
    wrap write, 4
    wrap gettimeofday, 78
    wrap mprotect, 125
    wrap rt_sigaction, 174
    wrap sigaltstack, 186
    wrap mmap2, 192
