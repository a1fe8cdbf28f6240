/* HIGHT for the XScale, unrolled and with no table. As in word32.c, a register has bytes i and i + 4 of the
 * block in the low bytes of its halves. The gaps above them are zeros, but when decrypting they are ones,
 * which stop a borrow.
 *
 * Registers
 *   r0        the keys
 *   r1        out
 *   r2, r3    the subkeys for F1 and for F0
 *   r4-r7     the block; a round only renames them
 *   r8        0x00ff00ff
 *   r9-r12    scratch
 *
 * Cycles of a round, with no stall as its two halves take turns: 15
 *   subkeys             LDRD
 *   F0 and F1           3 each, on bytes that have a copy above them
 *   addition and XOR    2 each
 *   masks               2 each
 */
#include "common/arm_blocks.inc"

/* cb_hight_ctx is 34 pairs of words: a whitening key, the subkeys of 32 rounds, and a whitening key. */
#define PAIRS 34

.macro next_keys step
    ldrd r2, r3, [r0, #8 * \step]!
.endm

/* From doubled bytes in r9 and r10, to F1 with its subkey in r9 and F0 with its subkey in r10. */
.macro keyed_functions
    eor r11, r9, r9, lsr #1
    eor r12, r10, r10, lsr #1
    eor r9, r9, r11, lsr #2
    eor r10, r10, r12, lsr #5
    eor r9, r2, r9, lsr #2
    and r10, r8, r10, lsr #1
    and r9, r9, r8
    add r10, r10, r3
.endm

.macro encrypt_round x0, x1, x2, x3
    orr r9, \x0, \x0, lsl #8
    orr r10, \x2, \x2, lsl #8
    keyed_functions
    eor \x3, \x3, r10
    next_keys 1
    and \x3, r8, \x3, ror #16
    add \x1, \x1, r9
    and \x1, \x1, r8
.endm

.macro decrypt_round x0, x1, x2, x3
    and r9, \x1, \x1, ror #24
    and r10, \x3, \x3, ror #24
    keyed_functions
    next_keys -1
    sub \x2, \x2, r9
    orr \x2, \x2, r8, lsl #8
    eor \x0, r10, \x0, ror #16
    orr \x0, \x0, r8, lsl #8
.endm

/* Bytes load at any alignment, and cost no more than taking words apart. */
.macro begin_block first_pair, x0, x1, x2, x3
    save_pairs 4
    .set .Lat, 0
    .irp byte, \x0, \x1, \x2, \x3, r9, r10, r11, r12
        ldrb \byte, [r2, #.Lat]
        .set .Lat, .Lat + 1
    .endr
    .if \first_pair
        add r0, r0, #8 * \first_pair
    .endif
    ldrd r2, r3, [r0]
    mov r8, #0xff
    orr \x0, \x0, r9, lsl #16
    orr \x1, \x1, r10, lsl #16
    orr \x2, \x2, r11, lsl #16
    orr \x3, \x3, r12, lsl #16
    orr r8, r8, #0xff0000
.endm

.macro end_block words:vararg
    .set .Lat, 0
    .irp word, \words
        strb \word, [r1, #.Lat]
        lsr \word, \word, #16
        strb \word, [r1, #.Lat + 4]
        .set .Lat, .Lat + 1
    .endr
    restore_pairs 4
    bx lr
.endm

function cb_hight_encrypt
    begin_block 0, r4, r5, r6, r7
    add r4, r4, r2
    and r4, r4, r8
    eor r6, r6, r3
    next_keys 1
    .rept 8
        encrypt_round r4, r5, r6, r7
        encrypt_round r7, r4, r5, r6
        encrypt_round r6, r7, r4, r5
        encrypt_round r5, r6, r7, r4
    .endr
    /* The last round is not to move its bytes, so they go back by one. */
    ror r4, r4, #16
    add r5, r5, r2
    eor r7, r7, r3
    end_block r5, r6, r7, r4
end_function cb_hight_encrypt

function cb_hight_decrypt
    begin_block (PAIRS - 1), r5, r6, r7, r4
    ror r4, r4, #16
    orr r5, r5, #0x100
    sub r5, r5, r2
    eor r7, r7, r3
    next_keys -1
    .irp word, r5, r7, r4, r6
        orr \word, \word, r8, lsl #8
    .endr
    .rept 8
        decrypt_round r4, r5, r6, r7
        decrypt_round r5, r6, r7, r4
        decrypt_round r6, r7, r4, r5
        decrypt_round r7, r4, r5, r6
    .endr
    sub r4, r4, r2
    eor r6, r6, r3
    end_block r4, r5, r6, r7
end_function cb_hight_decrypt
