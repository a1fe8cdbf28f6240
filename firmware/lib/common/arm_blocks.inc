/* What the block ciphers in ARM and Thumb assembly share. */
#ifndef CB_ARM_BLOCKS_INC
#define CB_ARM_BLOCKS_INC

#include "arm_words.inc"

.macro end_function name
    .ltorg
    .size \name, . - \name
.endm

/* From one address to another, through r3 and r4. */
.macro copy_unaligned to, from, bytes
    .set .Lat, 0
    .rept \bytes / 2
        ldrb r3, [\from, #.Lat]
        ldrb r4, [\from, #.Lat + 1]
        strb r3, [\to, #.Lat]
        strb r4, [\to, #.Lat + 1]
        .set .Lat, .Lat + 2
    .endr
.endm

/* Opens name(ctx, out, in), whose body may load and store single words at `in` and `out`. If the CPU
 * cannot do that at these addresses, the body runs on a copy of the block. The test changes r3.
 */
.macro block_function name, bytes
#ifdef __ARM_FEATURE_UNALIGNED
    function \name
#else
    .section .text.\name, "ax", %progbits
    .balign 4
    .type \name\()_unaligned, %function
\name\()_unaligned:
    push {r1, r4, r5, lr}
    sub sp, #\bytes
    mov r1, sp
    copy_unaligned r1, r2, \bytes
    mov r2, sp
    bl .L\name\()_aligned
    ldr r1, [sp, #\bytes]
    mov r2, sp
    copy_unaligned r1, r2, \bytes
    add sp, #\bytes
    pop {r1, r4, r5, pc}
    end_function \name\()_unaligned

    function \name
#ifdef __thumb__
    movs r3, r1
    orrs r3, r2
    lsls r3, #30
#else
    orr r3, r1, r2
    tst r3, #3
#endif
    bne \name\()_unaligned
.L\name\()_aligned:
#endif
.endm

/* Opens name(ctx, key) in the same way, in ARM state. */
.macro key_function name, bytes
    .section .text.\name, "ax", %progbits
    .balign 4
    .type \name\()_unaligned, %function
\name\()_unaligned:
    push {r4, lr}
    sub sp, #(\bytes + 7) & ~7
    copy_unaligned sp, r1, \bytes
    mov r1, sp
    bl .L\name\()_aligned
    add sp, #(\bytes + 7) & ~7
    pop {r4, pc}
    end_function \name\()_unaligned

    function \name
    tst r1, #3
    bne \name\()_unaligned
.L\name\()_aligned:
.endm

/* Saves the first `pairs` pairs of registers from r4, in a frame that has `extra` more bytes
 * above them. With LDRD and BX, an XScale returns sooner than with an LDM that loads pc.
 */
.macro save_pairs pairs, extra=0
    strd r4, r5, [sp, #-(8 * \pairs + \extra)]!
    .irp pair, 6, 8, 10
        .if \pair / 2 - 2 < \pairs
            strd r\pair, [sp, #4 * \pair - 16]
        .endif
    .endr
.endm

.macro restore_pairs pairs, extra=0
    .irp pair, 10, 8, 6
        .if \pair / 2 - 2 < \pairs
            ldrd r\pair, [sp, #4 * \pair - 16]
        .endif
    .endr
    ldrd r4, r5, [sp], #8 * \pairs + \extra
.endm

#endif
