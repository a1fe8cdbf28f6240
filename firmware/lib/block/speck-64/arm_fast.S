/* Speck64/128 for the XScale, unrolled. Rotations are parts of other instructions.
 *
 * Registers
 *   r0       the round keys
 *   r1       out
 *   r2, r3   y and x
 *   r4, r5   two round keys
 *   r12      the last round key
 *
 * Cycles of a round: 3, and half an LDRD. Decryption has a cycle to wait in each round, and loads in that.
 */
#include "common/arm_blocks.inc"

#define ROUNDS 27

.macro round x, y, key
    add \x, \y, \x, ror #8
    eor \x, \x, \key
    eor \y, \x, \y, ror #32 - 3
.endm

/* The key schedule is the round, keyed by its number. */
key_function cb_speck_64_key_setup, 16
    load_words r1, 0, r2, r3, r12, r1
    str r2, [r0]
    .set .Lround, 0
    .rept ROUNDS / 3
        .irp l, r3, r12, r1
            .if .Lround < ROUNDS - 1
                round \l, r2, #.Lround
                .set .Lround, .Lround + 1
                str r2, [r0, #4 * .Lround]
            .endif
        .endr
    .endr
    bx lr
end_function cb_speck_64_key_setup

block_function cb_speck_64_encrypt, 8
    ldr r3, [r2, #4]
    ldr r2, [r2]
    ldr r12, [r0, #4 * (ROUNDS - 1)]
    save_pairs 1
    ldrd r4, r5, [r0]
    .set .Lround, 0
    .rept ROUNDS / 2
        .set .Lround, .Lround + 2
        round r3, r2, r4
        add r3, r2, r3, ror #8
        eor r3, r3, r5
        .if .Lround < ROUNDS - 1
            ldrd r4, r5, [r0, #4 * .Lround]
        .else
            restore_pairs 1
        .endif
        eor r2, r3, r2, ror #32 - 3
    .endr
    round r3, r2, r12
    store_words r1, 0, r2, r3
    bx lr
end_function cb_speck_64_encrypt

/* Neither word is turned in its register: x still has to turn left by .Lx, and y right by .Ly. */
.macro unround key
    rotated eor, r2, r2, r3, (-.Lx - .Ly)
    rotated eor, r3, \key, r3, (-.Lx)
    .set .Lx, 8
    .set .Ly, .Ly + 3
    rotated sub, r3, r3, r2, .Ly
    .if .Lround >= 2
        ldr \key, [r0, #4 * (.Lround - 2)]
    .endif
    .set .Lround, .Lround - 1
.endm

block_function cb_speck_64_decrypt, 8
    ldr r3, [r2, #4]
    ldr r2, [r2]
    save_pairs 1
    load_words r0, (4 * (ROUNDS - 2)), r5, r4
    .set .Lx, 0
    .set .Ly, 0
    .set .Lround, ROUNDS - 1
    .rept ROUNDS / 2
        unround r4
        unround r5
    .endr
    unround r4
    ror r2, r2, #.Ly & 31
    restore_pairs 1
    ror r3, r3, #32 - .Lx
    store_words r1, 0, r2, r3
    bx lr
end_function cb_speck_64_decrypt
