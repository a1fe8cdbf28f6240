/* PRESENT for the XScale, with the state and the tables that words.h describes.
 *
 * Registers
 *   r0        the round keys
 *   r1        out
 *   r2        the table
 *   r3        a count
 *   r4, r5    the state before an odd round
 *   r6, r7    the state before an even round
 *   r8-r11    a byte of the state each, and then what the table has for it
 *   r12       a mask
 *
 * Cycles of a round, with no stall: 25
 *   round key   LDRD
 *   8 bytes     AND, LDR and EOR each
 */
#include "common/arm_blocks.inc"

#define ROUNDS 31
#define UNROLLED 10

.macro look_up index, place
    .if \place
        ldr \index, [r2, \index, lsr #8 * \place - 2]
    .else
        ldr \index, [r2, \index, lsl #2]
    .endif
.endm

/* Adds to a word what four bytes give it, each `step` bits above the last. A place is a byte of a word. */
.macro add_bytes to, step, a, a_place, b, b_place, c, c_place, d, d_place
    and r8, \a, #0xff << (8 * \a_place)
    and r9, \b, #0xff << (8 * \b_place)
    and r10, \c, #0xff << (8 * \c_place)
    and r11, \d, #0xff << (8 * \d_place)
    look_up r8, \a_place
    look_up r9, \b_place
    look_up r10, \c_place
    look_up r11, \d_place
    eor \to, \to, r8
    eor \to, \to, r9, lsl #\step
    eor \to, \to, r10, lsl #2 * \step
    eor \to, \to, r11, lsl #3 * \step
.endm

.macro forward t0, t1, even, odd
    ldrd \t0, \t1, [r0, #8]!
    add_bytes \t0, 2, \even, 0, \odd, 0, \even, 2, \odd, 2
    add_bytes \t1, 2, \even, 1, \odd, 1, \even, 3, \odd, 3
.endm

.macro backward t0, t1, low, high
    ldrd \t0, \t1, [r0, #-8]!
    add_bytes \t0, 1, \low, 0, \low, 2, \high, 0, \high, 2
    add_bytes \t1, 1, \low, 1, \low, 3, \high, 1, \high, 3
.endm

/* From r6 and r7, with the first round key in r4 and r5, to r4 and r5. */
.macro rounds round
    eor r6, r6, r4
    eor r7, r7, r5
    \round r4, r5, r6, r7
    mov r3, #(ROUNDS - 1) / UNROLLED
1:  .rept UNROLLED / 2
        \round r6, r7, r4, r5
        \round r4, r5, r6, r7
    .endr
    subs r3, r3, #1
    bne 1b
.endm

/* In each of two words. */
.macro swap_bits a, b, distance, mask
    ldr r12, =\mask
    eor r8, \a, \a, lsr #\distance
    eor r9, \b, \b, lsr #\distance
    and r8, r8, r12
    and r9, r9, r12
    eor \a, \a, r8
    eor \a, \a, r8, lsl #\distance
    eor \b, \b, r9
    eor \b, \b, r9, lsl #\distance
.endm

/* Single bytes go straight to their interleaved places, at any alignment. */
.macro begin_block table
    save_pairs 4
    ldrb r6, [r2, #7]
    ldrb r7, [r2, #6]
    ldrb r8, [r2, #3]
    ldrb r9, [r2, #2]
    ldrb r10, [r2, #5]
    ldrb r11, [r2, #4]
    ldrb r3, [r2, #1]
    ldrb r12, [r2]
    ldr r2, =\table
    ldrd r4, r5, [r0]
    orr r6, r6, r8, lsl #8
    orr r7, r7, r9, lsl #8
    orr r6, r6, r10, lsl #16
    orr r7, r7, r11, lsl #16
    orr r6, r6, r3, lsl #24
    orr r7, r7, r12, lsl #24
.endm

.macro end_block
    .irp at, 6, 2, 4, 0
        strb r4, [r1, #\at + 1]
        strb r5, [r1, #\at]
        .if \at
            lsr r4, r4, #8
            lsr r5, r5, #8
        .endif
    .endr
    restore_pairs 4
    bx lr
.endm

function cb_present_encrypt
    begin_block cb_present_forward
    rounds forward
    end_block
end_function cb_present_encrypt

/* The last round undoes a permutation too many, and so it ends with one. */
function cb_present_decrypt
    add r0, r0, #8 * ROUNDS
    begin_block cb_present_backward
    swap_bits r6, r7, 6, 0x00cc00cc
    swap_bits r6, r7, 12, 0x0000f0f0
    swap_bits r6, r7, 3, 0x0a0a0a0a
    rounds backward
    swap_bits r4, r5, 3, 0x0a0a0a0a
    swap_bits r4, r5, 12, 0x0000f0f0
    swap_bits r4, r5, 6, 0x00cc00cc
    end_block
end_function cb_present_decrypt
