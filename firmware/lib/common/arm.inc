/* For assembly of any 32-bit ARM: Thumb on a Cortex-M, and otherwise ARM state. */
    .syntax unified
#ifdef __thumb__
    .thumb
#else
    .arm
#endif

#ifdef __linux__ /* Its linker would otherwise make the stack executable. */
    .pushsection .note.GNU-stack, "", %progbits
    .popsection
#endif

/* A section each, so that the linker keeps, and a footprint counts, only what is used. */
.macro function name
    .section .text.\name, "ax", %progbits
    .balign 4
    .global \name
    .type \name, %function
\name:
.endm
