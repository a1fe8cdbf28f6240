/* For the assembly of the Cortex-M platform and its runtime. All of it suits an M0+, and so an M4 too. */
    .syntax unified
    .thumb

/* A section each, so that the linker keeps, and a footprint counts, only what is used. */
.macro function name
    .section .text.\name, "ax", %progbits
    .balign 4
    .global \name
    .type \name, %function
    .thumb_func
\name:
.endm
