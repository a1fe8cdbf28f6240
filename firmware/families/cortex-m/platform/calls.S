/* See calls.h. The harness runs on the main stack, and an entry on the process stack. */
#include "assembly.inc"

#define SYST_CVR 0xe000e018
#define HARNESS_STACK_BYTES 384
/* The Zero's bootloader keeps a flag in the last word of RAM. */
#define RESERVED_BYTES 8

    .section .stack, "aw", %nobits
    .balign 8
    .space HARNESS_STACK_BYTES
main_stack_top:
    .space RESERVED_BYTES

/* No interrupt is ever enabled, so every exception is a fault. */
    .section .vectors, "a", %progbits
    .balign 4
    .global cb_vectors
cb_vectors:
    .word main_stack_top, cb_reset
    .rept 14
    .word cb_exception
    .endr

/* Bit 2 of lr says which stack the core has saved its registers on. */
function cb_exception
    mov r0, sp
    mov r1, lr
    lsls r1, #29
    bpl 1f
    mrs r0, psp
1:  bl cb_report_fault

/* r4 is the address of SysTick's count, and r5 the count at the start. The other registers are cleared: one that
 * still held the paint would, once pushed, pass for untouched stack.
 */
function cb_call_on_stack
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r4-r7}
    msr psp, r1
    movs r1, #2
    msr control, r1
    isb
    movs r1, #0
    .irp register, r2, r3, r6, r7, r8, r9, r10, r11, ip
    mov \register, r1
    .endr
    ldr r4, =SYST_CVR
    .balign 4
    ldr r5, [r4]
    blx r0
    ldr r0, [r4]
    subs r0, r5, r0
    movs r1, #0
    msr control, r1
    isb
    pop {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    pop {r4-r7, pc}
    .ltorg

function cb_paint
    push {r4, r5, lr}
    movs r3, r2
    movs r4, r2
    movs r5, r2
    b 2f
1:  stmia r0!, {r2-r5}
2:  cmp r0, r1
    blo 1b
    pop {r4, r5, pc}

function cb_skip_paint
    push {r4-r6, lr}
1:  cmp r0, r1
    bhs 3f
    ldmia r0!, {r3-r6}
    .irp register, r3, r4, r5
    cmp \register, r2
    bne 2f
    .endr
    cmp r6, r2
    beq 1b
2:  subs r0, #16
3:  pop {r4-r6, pc}
