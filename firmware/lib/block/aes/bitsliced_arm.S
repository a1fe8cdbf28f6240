/* The encryption of two blocks for bitsliced.c, which describes the state, on an XScale or in Thumb-2.
 * Other CPUs get nothing from this file.
 *
 * Registers
 *   r0-r7        the bit planes
 *   r8-r12, lr   scratch, so the address of the next round key waits on the stack
 *
 * Cycles of a round on the XScale, for both blocks
 *   SubBytes      115 gates, 13 spills and 15 reloads = 143
 *   MixColumns    27 if the rows are at home, 52 if they lag by two columns, and otherwise 77
 *   AddRoundKey   14
 */
#if defined(__arm__) && (!defined(__thumb__) || defined(__thumb2__))

#include "common/arm_blocks.inc"

/* A Cortex-M4 is slower when 32-bit instructions lie across two fetches, so none has 16 bits. */
.macro wide op, operands:vararg
#ifdef __thumb2__
    \op\().w \operands
#else
    \op \operands
#endif
.endm

#include "sbox_circuit.inc"

#ifndef CB_AES_KEY_BITS
#define CB_AES_KEY_BITS 128
#endif
#define ROUNDS (CB_AES_KEY_BITS / 32 + 6)

/* The frame. LOW_n has the lowest n bits of each byte. */
#define KEY (4 * SPILLED_WIRES)
#define LAST_KEY (KEY + 4)
#define LOW_2 (KEY + 8)
#define LOW_4 (KEY + 12)
#define LOW_6 (KEY + 16)
#define STATE (KEY + 20)
#define FRAME (STATE + 4)

/* Two exchanges of the bits of `b` under the mask in lr with those of `a` that lie `distance` higher. */
.macro swap_bits distance, a, b, c, d
    eor r8, \b, \a, lsr #\distance
    eor r9, \d, \c, lsr #\distance
    and r8, r8, lr
    and r9, r9, lr
    eor \b, \b, r8
    eor \a, \a, r8, lsl #\distance
    eor \c, \c, r9, lsl #\distance
    eor \d, \d, r9
.endm

/* Between columns and bit planes, both ways. lr is LOW_4, from which the other masks follow. */
.macro transpose
    swap_bits 4, r0, r4, r1, r5
    swap_bits 4, r2, r6, r3, r7
    eor lr, lr, lr, lsl #2
    swap_bits 2, r0, r2, r1, r3
    swap_bits 2, r4, r6, r5, r7
    eor lr, lr, lr, lsl #1
    swap_bits 1, r0, r1, r2, r3
    swap_bits 1, r4, r5, r6, r7
.endm

/* From the address in r12, which it leaves at the next round key. */
.macro add_round_key
#ifdef __thumb2__
    ldm r12!, {r8-r11}
    add_words r0, r1, r2, r3
    ldm r12!, {r8-r11}
    add_words r4, r5, r6, r7
    str.w r12, [sp, #KEY]
#else
    ldrd r8, r9, [r12], #32
    ldrd r10, r11, [r12, #-24]
    eor r0, r0, r8
    eor r1, r1, r9
    ldrd r8, r9, [r12, #-16]
    eor r2, r2, r10
    eor r3, r3, r11
    ldrd r10, r11, [r12, #-8]
    eor r4, r4, r8
    eor r5, r5, r9
    eor r6, r6, r10
    eor r7, r7, r11
    str r12, [sp, #KEY]
#endif
.endm

.macro add_words a, b, c, d
    eor \a, \a, r8
    eor \b, \b, r9
    eor \c, \c, r10
    eor \d, \d, r11
.endm

/* One plane of MixColumns, as 2(a + b) + b + (c + d). It leaves a + b in `pair`, and doubles that by adding
 * it to the plane `above`. r11 marks the bits of a row that wrap round, and r12 is LOW_4.
 */
.macro mix_plane lag, plane, pair, above
    .if \lag == 0 /* The plane is left turned by one row, until the plane below adds to it. */
        eor \pair, \plane, \plane, ror #8
        .ifnb \above
            eor \above, \pair, \above, ror #8
        .endif
        eor \plane, \plane, \pair, ror #8
    .elseif \lag == 2
        and r8, r11, \plane
        and r9, r11, \plane, ror #12
        eor r9, r9, r8, ror #4
        eor \pair, \plane, r9
        .ifnb \above
            eor \above, \above, \pair
        .endif
        eor \plane, r9, \pair, ror #16
    .else
        and r8, \plane, r11
        bic r9, \plane, r11
        eor \pair, \plane, r8, ror #2 * \lag
        eor \pair, \pair, r9, ror #8 + 2 * \lag
        .ifnb \above
            eor \above, \above, \pair
        .endif
        eor r8, \pair, \pair, ror #20
        and r8, r8, r12
        eor \plane, \plane, r8
        eor \plane, \plane, r8, ror #12
    .endif
.endm

.macro finish_round lag
    .if \lag
        ldr r11, [sp, #LOW_2 + 4 * (\lag - 1)]
    .endif
    .if \lag & 1
        ldr r12, [sp, #LOW_4]
    .endif
    mix_plane \lag, r7, lr
    mix_plane \lag, r6, r10, r7
    mix_plane \lag, r5, r10, r6
    mix_plane \lag, r4, r10, r5
    mix_plane \lag, r3, r10, r4
    mix_plane \lag, r2, r10, r3
    mix_plane \lag, r1, r10, r2
    mix_plane \lag, r0, r10, r1
    ldr r12, [sp, #KEY]
    /* x^8 = x^4 + x^3 + x + 1 */
    eor r4, r4, lr
    eor r3, r3, lr
    eor r1, r1, lr
    rotated eor, r0, lr, r0, (8 & (\lag == 0))
    add_round_key
.endm

/* SubBytes, and out of the loop if this is the last round. */
.macro begin_round lag
    substitute
    .if \lag == ROUNDS % 4
        ldr r12, [sp, #KEY]
        ldr r8, [sp, #LAST_KEY]
        wide cmp, r12, r8
        wide beq, 2f
    .endif
.endm

function cb_aes_encrypt_pair
    push {r4-r11, lr}
    wide sub, sp, sp, #FRAME
    mov r12, r0
    add r8, r0, #32 * ROUNDS
    set_word r9, 0x03030303
    str r8, [sp, #LAST_KEY]
    orr lr, r9, r9, lsl #2
    str r9, [sp, #LOW_2]
    orr r9, r9, lr, lsl #2
    str lr, [sp, #LOW_4]
    str r9, [sp, #LOW_6]
    str r1, [sp, #STATE]
    load_words r1, 8, r2, r3, r4, r5, r6, r7
    load_words r1, 0, r0, r1
    transpose
    add_round_key
    .balign 4
1:  .irp lag, 1, 2, 3, 0
        begin_round \lag
        finish_round \lag
    .endr
    b 1b

2:  add_round_key
    ldr lr, [sp, #LOW_4]
    ldr r12, [sp, #STATE]
    .if ROUNDS % 4 /* ShiftRows twice: the halves of rows 1 and 3 change places. */
        bic r10, lr, #0xff
        bic r10, r10, #0xff0000
        .irp plane, r0, r1, r2, r3, r4, r5, r6, r7
            eor r8, \plane, \plane, lsr #4
            and r8, r8, r10
            eor \plane, \plane, r8
            eor \plane, \plane, r8, lsl #4
        .endr
    .endif
    transpose
    store_words r12, 0, r0, r1, r2, r3, r4, r5, r6, r7
    add sp, sp, #FRAME
    pop {r4-r11, pc}
end_function cb_aes_encrypt_pair

#endif

#if defined(__linux__) && defined(__ELF__)
    .section .note.GNU-stack, "", %progbits
#endif
