/* Speck128/128 for the XScale, unrolled. A word is a pair of registers, the low half first.
 *
 * Registers
 *   r0       the round keys
 *   r1       out
 *   r2, r3   a round key
 *   r4, r5   y
 *   r6, r7   x
 *   r12      scratch
 *
 * Cycles of a round, with no stall: 11
 *   x turned and added to y   4, as its two parts are added one after the other
 *   round key                 LDRD and 2 EOR
 *   y turned and added to x   4
 * Decryption takes 15, as it turns both words after their arithmetic.
 */
#include "common/arm_blocks.inc"

#define ROUNDS 32

/* It leaves the low half of x in r12. */
.macro add_turned_x
    adds r12, r4, r6, lsr #8
    adc r6, r5, r6, lsl #24
    adds r12, r12, r7, lsl #24
    adc r7, r6, r7, lsr #8
.endm

.macro update_y
    eor r12, r6, r5, lsr #29
    eor r5, r7, r5, lsl #3
    eor r5, r5, r4, lsr #29
    eor r4, r12, r4, lsl #3
.endm

/* The key schedule is the round, keyed by its number. */
key_function cb_speck_128_key_setup, 16
    save_pairs 2
    load_words r1, 0, r4, r5, r6, r7
    .set .Lround, 0
    .rept ROUNDS - 1
        strd r4, r5, [r0, #8 * .Lround]
        add_turned_x
        eor r6, r12, #.Lround
        update_y
        .set .Lround, .Lround + 1
    .endr
    strd r4, r5, [r0, #8 * .Lround]
    restore_pairs 2
    bx lr
end_function cb_speck_128_key_setup

.macro begin_block first_round
    save_pairs 2
    load_words r2, 0, r4, r5, r6, r7
    .set .Lround, \first_round
    ldrd r2, r3, [r0, #8 * .Lround]
.endm

.macro add_key low, way
    eor r6, \low, r2
    eor r7, r7, r3
    .set .Lround, .Lround + \way
    .if .Lround >= 0 && .Lround < ROUNDS
        ldrd r2, r3, [r0, #8 * .Lround]
    .endif
.endm

.macro end_block
    store_words r1, 0, r4, r5, r6, r7
    restore_pairs 2
    bx lr
.endm

block_function cb_speck_128_encrypt, 16
    begin_block 0
    .rept ROUNDS
        add_turned_x
        add_key r12, 1
        update_y
    .endr
    end_block
end_function cb_speck_128_encrypt

block_function cb_speck_128_decrypt, 16
    begin_block (ROUNDS - 1)
    .rept ROUNDS
        eor r4, r4, r6
        eor r5, r5, r7
        add_key r6, -1
        lsl r12, r4, #29
        lsr r4, r4, #3
        orr r4, r4, r5, lsl #29
        subs r6, r6, r4
        orr r5, r12, r5, lsr #3
        sbc r7, r7, r5
        lsr r12, r6, #24
        lsl r6, r6, #8
        orr r6, r6, r7, lsr #24
        orr r7, r12, r7, lsl #8
    .endr
    end_block
end_function cb_speck_128_decrypt
