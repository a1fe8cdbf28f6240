/* LEA for the XScale, unrolled. A round only renames the words, and a rotation waits until its word is next
 * an operand, where it costs nothing.
 *
 * Registers
 *   r0        the round keys
 *   r1        out
 *   r4-r7     the block
 *   r8-r11    words 0 to 3 of the round key, as lea.h stores it
 *   r2, r3    its words 4 and 5; with a 128-bit key, scratch, as r12 is
 *
 * Cycles of a round, with no stall: 6 XORs, 3 additions, and 2 LDRD for a 128-bit key or else 3.
 */
#include "common/arm_blocks.inc"
#include "deltas.h"

#ifndef CB_LEA_KEY_BITS
#define CB_LEA_KEY_BITS 128
#endif
#define KEY_WORDS (CB_LEA_KEY_BITS / 32)
#define ROUNDS (CB_LEA_KEY_BITS / 16 + 16)
#if KEY_WORDS == 4
#define ROUND_WORDS 4
#else
#define ROUND_WORDS 6
#endif
#define STRIDE (4 * ROUND_WORDS)

constant_table cb_lea_deltas
    .word CB_LEA_DELTAS
    .size cb_lea_deltas, . - cb_lea_deltas

/* The three steps of word .Lj of a round key. Each is done for all the words before the next. */
.macro add_delta word, delta, distance
    rotated add, \word, \word, \delta, (-.Lround - .Lj)
.endm

.macro turn word, delta, distance
    ror \word, \word, #32 - \distance
.endm

.macro keep word, delta, distance
    str \word, [r0, #STRIDE * .Lround + 4 * .Lj]
.endm

/* The key's words are in r4 onwards, and r1 points to the deltas, which r2 and r3 take in turn. */
.macro schedule_round delta, next_delta
    ldr \next_delta, [r1, #4 * ((.Lround + 1) % KEY_WORDS)]
    .irp step, add_delta, turn, keep
        .set .Lj, 0
        .irp distance, 1, 3, 6, 11, 13, 17
            .irp word, 4, 5, 6, 7, 8, 9, 10, 11
                .if .Lj < ROUND_WORDS && \word - 4 == (ROUND_WORDS * .Lround + .Lj) % KEY_WORDS
                    \step r\word, \delta, \distance
                .endif
            .endr
            .set .Lj, .Lj + 1
        .endr
    .endr
    .set .Lround, .Lround + 1
.endm

key_function cb_lea_key_setup, (4 * KEY_WORDS)
    save_pairs (KEY_WORDS / 2)
    .irp word, 4, 5, 6, 7, 8, 9, 10, 11
        .if \word - 4 < KEY_WORDS
            ldr r\word, [r1, #4 * \word - 16]
        .endif
    .endr
    ldr r1, =cb_lea_deltas
    ldr r2, [r1]
    .set .Lround, 0
    .rept ROUNDS / 2
        schedule_round r2, r3
        schedule_round r3, r2
    .endr
    restore_pairs (KEY_WORDS / 2)
    bx lr
end_function cb_lea_key_setup

/* A pair of the next round's key, if there is a next round. */
.macro prefetch pair, address:vararg
    .if .Lround < ROUNDS - 1
        ldrd \pair, \address
    .endif
.endm

/* The new words a, b and c take the registers of b, c and d. Each still has to turn right by its .Lturn. */
.macro encrypt_round a, b, c, d
#if ROUND_WORDS == 4
    rotated eor, \d, r9, \d, .Lturn_d
    rotated eor, r2, r9, \c, .Lturn_c
    rotated eor, r3, r9, \b, .Lturn_b
    rotated eor, r12, r8, \a, .Lturn_a
    prefetch r8, [r0, #STRIDE]!
    rotated eor, \c, r11, \c, .Lturn_c
    rotated eor, \b, r10, \b, .Lturn_b
    prefetch r10, [r0, #8]
    add \d, \d, \c
    add \c, \b, r2
    add \b, r12, r3
#else
    rotated eor, r2, r2, \c, .Lturn_c
    rotated eor, \d, r3, \d, .Lturn_d
    add \d, \d, r2
    prefetch r2, [r0, #STRIDE + 16]
    rotated eor, r10, r10, \b, .Lturn_b
    rotated eor, \c, r11, \c, .Lturn_c
    add \c, \c, r10
    prefetch r10, [r0, #STRIDE + 8]
    rotated eor, r8, r8, \a, .Lturn_a
    rotated eor, \b, r9, \b, .Lturn_b
    add \b, \b, r8
    prefetch r8, [r0, #STRIDE]!
#endif
    .set .Lturn_d, .Lturn_a
    .set .Lturn_a, 32 - 9
    .set .Lturn_b, 5
    .set .Lturn_c, 3
    .set .Lround, .Lround + 1
.endm

.macro begin_block
    save_pairs 4
    ldrd r8, r9, [r0]
    .set .Lround, 0
    load_words r2, 0, r4, r5, r6, r7
    ldrd r10, r11, [r0, #8]
#if ROUND_WORDS == 6
    ldrd r2, r3, [r0, #16]
#endif
.endm

.macro end_block
    store_words r1, 0, r4, r5, r6, r7
    restore_pairs 4
    bx lr
.endm

block_function cb_lea_encrypt, 16
    begin_block
    .irp word, a, b, c, d
        .set .Lturn_\word, 0
    .endr
    .rept ROUNDS / 4
        encrypt_round r4, r5, r6, r7
        encrypt_round r5, r6, r7, r4
        encrypt_round r6, r7, r4, r5
        encrypt_round r7, r4, r5, r6
    .endr
    ror r7, r7, #.Lturn_d
    ror r6, r6, #.Lturn_c
    ror r5, r5, #.Lturn_b
    ror r4, r4, #.Lturn_a
    end_block
end_function cb_lea_encrypt

.macro unmix word, before, turn, first_key, second_key
    eor \first_key, \first_key, \before
    rsb \word, \first_key, \word, ror #\turn
    eor \word, \word, \second_key
.endm

/* The new words b, c and d take the registers of a, b and c. A 128-bit key's word 1 serves the whole round,
 * so its first pair is in r8 and r2 by turns.
 */
.macro decrypt_round a, b, c, d, k0, k1, next_pair
#if ROUND_WORDS == 4
    unmix \a, \d, 9, \k0, \k1
    prefetch \next_pair, [r0, #-STRIDE]!
    unmix \b, \a, (32 - 5), r10, \k1
    unmix \c, \b, (32 - 3), r11, \k1
    prefetch r10, [r0, #8]
#else
    unmix \a, \d, 9, r8, r9
    prefetch r8, [r0, #-STRIDE]!
    unmix \b, \a, (32 - 5), r10, r11
    prefetch r10, [r0, #8]
    unmix \c, \b, (32 - 3), r2, r3
    prefetch r2, [r0, #16]
#endif
    .set .Lround, .Lround + 1
.endm

block_function cb_lea_decrypt, 16
    add r0, r0, #STRIDE * (ROUNDS - 1)
    begin_block
    .rept ROUNDS / 4
        decrypt_round r4, r5, r6, r7, r8, r9, r2
        decrypt_round r7, r4, r5, r6, r2, r3, r8
        decrypt_round r6, r7, r4, r5, r8, r9, r2
        decrypt_round r5, r6, r7, r4, r2, r3, r8
    .endr
    end_block
end_function cb_lea_decrypt
