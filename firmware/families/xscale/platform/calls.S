/* See calls.h. Arguments arrive in r0 to r2; `saved_sp` holds the harness's stack pointer during a call. */
#include "assembly.inc"

/* The emulator's own calls (families/xscale/unicorn/linux.c). MODEL_STOP leaves cycles and instructions in
 * r0 to r3.
 */
#define MODEL_START 0xcb0001
#define MODEL_STOP 0xcb0002
#define MODEL_PAINT 0xcb0003
#define MODEL_DEPTH 0xcb0004

    .lcomm saved_sp, 4

/* Registers are cleared: one that still held the paint would, once pushed, pass for untouched stack. */
.macro enter_stack
    push {r2, r4-r11, lr}
    ldr ip, =saved_sp
    str sp, [ip]
    mov sp, r1
    .irp register, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, ip
    mov \register, #0
    .endr
.endm

.macro leave_stack
    ldr ip, =saved_sp
    ldr sp, [ip]
    pop {ip} /* the third argument */
.endm

function cb_call_on_stack
    enter_stack
    blx r0
    leave_stack
    pop {r4-r11, pc}

function cb_call_under_model
    enter_stack
    svc #MODEL_START
    blx r0
    svc #MODEL_STOP
    leave_stack
    stm ip, {r0-r3}
    pop {r4-r11, pc}

function cb_model_paint
    svc #MODEL_PAINT
    bx lr

function cb_model_depth
    svc #MODEL_DEPTH
    bx lr

function cb_paint
    push {r4-r8, lr}
    .irp register, r3, r4, r5, r6, r7, r8, ip
    mov \register, r2
    .endr
1:  stmia r0!, {r2-r8, ip}
    cmp r0, r1
    blo 1b
    pop {r4-r8, pc}

function cb_skip_paint
    push {r4-r10, lr}
1:  ldm r0, {r3-r10}
    cmp r3, r2
    .irp register, r4, r5, r6, r7, r8, r9, r10
    cmpeq \register, r2
    .endr
    popne {r4-r10, pc}
    add r0, r0, #32
    cmp r0, r1
    blo 1b
    pop {r4-r10, pc}
