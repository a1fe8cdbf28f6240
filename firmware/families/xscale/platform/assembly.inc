/* Macros for the assembly of the ARM platform and its runtime. */
    .syntax unified
    .arm

/* A section each, so that the linker keeps, and a footprint counts, only what is used. */
.macro function name
    .section .text.\name, "ax", %progbits
    .balign 4
    .global \name
    .type \name, %function
\name:
.endm

/* An OABI kernel takes the number from the instruction and an EABI kernel from r7, so both carry it. */
.macro system_call number
    mov r7, #\number
    svc #0x900000 + \number
.endm
