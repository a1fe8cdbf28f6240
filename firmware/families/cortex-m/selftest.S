/* Entries whose cycles and stack can be counted by eye. */
#include "platform/assembly.inc"

#define ARGUMENT(index) (4 + 4 * (index))

/* Four cycles for every 4 of argument 0: two instructions of one cycle, and a taken branch of two. */
function cb_entry_delay
    ldr r0, =cb_current
    ldr r0, [r0, #ARGUMENT(0)]
1:  movs r1, r0
    subs r0, #4
    bhs 1b
    bx lr
    .ltorg

/* Write argument 1 as many bytes below the stack pointer as argument 0 says. */
function cb_push
    ldr r2, =cb_current
    ldr r0, [r2, #ARGUMENT(0)]
    ldr r1, [r2, #ARGUMENT(1)]
    mov r3, sp
    subs r0, r3, r0
    mov sp, r0
    strb r1, [r0]
    mov sp, r3
    bx lr
    .ltorg
