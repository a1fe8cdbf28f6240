/* Words in ARM state and in Thumb-2, for code that serves both the XScale and the Cortex-M4.
 *
 * The order of instructions is for the XScale: a loaded word is ready after three cycles, and a computed one
 * can be shifted after two. LDRD takes one cycle for two words, and LDM takes more than single loads do.
 */
#ifndef CB_ARM_WORDS_INC
#define CB_ARM_WORDS_INC

#include "arm.inc"

/* A Cortex-M0+ has no shifted operands. It assembles none of this code, and takes the C core. */
#if !defined(__thumb__) || defined(__thumb2__)
#define CB_SHIFTED_OPERANDS 1
#else
#define CB_SHIFTED_OPERANDS 0
#endif

/* `op` with its last operand rotated right. `bits` counts modulo 32, and may be 0. */
.macro rotated op, to, left, right, bits
    .if (\bits) & 31
        \op \to, \left, \right, ror #((\bits) & 31)
    .else
        \op \to, \left, \right
    .endif
.endm

/* For code that is too long to reach a literal pool. */
.macro set_word to, value
#ifdef __thumb2__
    movw \to, #(\value) & 0xffff
    movt \to, #(\value) >> 16
#else
    mov \to, #(\value) & 0xff
    .irp byte, 0xff00, 0xff0000, 0xff000000
        orr \to, \to, #(\value) & \byte
    .endr
#endif
.endm

.macro constant_table name, alignment=4
    .section .rodata.\name, "a", %progbits
    .balign \alignment
    .type \name, %object
\name:
.endm

/* Reverses the bytes of r4 to r7. Before ARMv6 that takes r8 to r11, and 0xffff00ff in r12. */
.macro reverse_four
#if __ARM_ARCH >= 6
    .irp word, r4, r5, r6, r7
        rev \word, \word
    .endr
#else
    eor r8, r4, r4, ror #16
    eor r9, r5, r5, ror #16
    eor r10, r6, r6, ror #16
    eor r11, r7, r7, ror #16
    .irp difference, r8, r9, r10, r11
        and \difference, r12, \difference, lsr #8
    .endr
    eor r4, r8, r4, ror #8
    eor r5, r9, r5, ror #8
    eor r6, r10, r6, ror #8
    eor r7, r11, r7, ror #8
#endif
.endm

/* Copies `bytes` bytes of big-endian numbers from r1, at any alignment, to the bottom of the stack frame as
 * little-endian ones. A number has `size` bytes, 4 or 8. It uses r4 to r12.
 */
.macro copy_big_endian bytes, size
#ifndef __ARM_FEATURE_UNALIGNED
    tst r1, #3
    bne .Lunaligned\@
    .subsection 1
.Lunaligned\@:
    mov r8, #0
.Lnext\@:
    .irp byte, r4, r5, r6, r7
        ldrb \byte, [r1], #1
    .endr
    eor r9, r8, #\size - 4
    orr r5, r5, r4, lsl #8
    orr r7, r7, r6, lsl #8
    add r8, r8, #4
    orr r7, r7, r5, lsl #16
    str r7, [sp, r9]
    cmp r8, #\bytes
    bne .Lnext\@
    b .Lcopied\@
    .subsection 0
#endif
#if __ARM_ARCH < 6
    mvn r12, #0xff00
#endif
    .set .Lat, 0
    .rept \bytes / 16
        ldr r4, [r1, #.Lat]
        ldr r5, [r1, #.Lat + 4]
        ldr r6, [r1, #.Lat + 8]
        ldr r7, [r1, #.Lat + 12]
        reverse_four
        .irp word, r4, r5, r6, r7
            str \word, [sp, #.Lat ^ (\size - 4)]
            .set .Lat, .Lat + 4
        .endr
    .endr
.Lcopied\@:
.endm

/* Consecutive words at an offset from `base`, which may be only the last of the loaded registers. */
.macro load_words base, offset, words:vararg
    .set .Lat, \offset
    .irp word, \words
        ldr \word, [\base, #.Lat]
        .set .Lat, .Lat + 4
    .endr
.endm

.macro store_words base, offset, words:vararg
    .set .Lat, \offset
    .irp word, \words
        str \word, [\base, #.Lat]
        .set .Lat, .Lat + 4
    .endr
.endm

#endif
