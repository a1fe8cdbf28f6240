/* Entries whose instructions and stack can be counted by eye. r0 holds argument 0, r1 argument 1. */
#include "platform/assembly.inc"

#define ARGUMENT(index) (4 + 4 * (index))

/* Two instructions, and in the model two cycles, for every 2 of argument 0. */
function cb_entry_delay
    ldr r0, =cb_current
    ldr r0, [r0, #ARGUMENT(0)]
1:  subs r0, r0, #2
    bhs 1b
    bx lr
    .ltorg

/* Write argument 1 as many bytes below the stack pointer as argument 0 says. */
function cb_push
    ldr r2, =cb_current
    ldr r0, [r2, #ARGUMENT(0)]
    ldr r1, [r2, #ARGUMENT(1)]
    sub sp, sp, r0
    strb r1, [sp]
    add sp, sp, r0
    bx lr
    .ltorg
