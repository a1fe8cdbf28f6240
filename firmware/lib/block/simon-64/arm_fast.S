/* Simon64/128 for the XScale, unrolled. Rotations are parts of other instructions.
 *
 * Registers
 *   r0       the round keys
 *   r1       out
 *   r2, r3   y and x
 *   r4, r5   two round keys
 *   r12      scratch
 *
 * Cycles of a round, with no stall: an AND, 3 XORs and half an LDRD.
 */
#include "common/arm_blocks.inc"

#define ROUNDS 44
/* The first 40 bits of the sequence z3, the lowest first. */
#define SEQUENCE 0x1207a635db

/* Round key .Lround + 4, in the register of round key .Lround. r1 is all ones but for its two lowest bits. */
.macro next_key k0, k1, k3
    eor \k0, \k0, r1
    eor r12, \k1, \k3, ror #3
    .if (SEQUENCE >> .Lround) & 1
        eor \k0, \k0, #1
    .endif
    eor \k0, \k0, r12
    eor \k0, \k0, r12, ror #1
    str \k0, [r0, #4 * .Lround + 16]
    .set .Lround, .Lround + 1
.endm

key_function cb_simon_64_key_setup, 16
    save_pairs 1
    load_words r1, 0, r2, r3, r4, r5
    mvn r1, #3
    store_words r0, 0, r2, r3, r4, r5
    .set .Lround, 0
    .rept ROUNDS / 4 - 1
        next_key r2, r3, r5
        next_key r3, r4, r2
        next_key r4, r5, r3
        next_key r5, r2, r4
    .endr
    restore_pairs 1
    bx lr
end_function cb_simon_64_key_setup

.macro mix to, from
    and r12, \from, \from, ror #32 - 7
    eor \to, \to, \from, ror #32 - 2
    eor \to, \to, r12, ror #32 - 1
.endm

/* Two rounds at a time, so that the halves never move. */
.macro block name, pair, way, first, second, first_key, second_key
block_function \name, 8
    ldr r3, [r2, #4]
    ldr r2, [r2]
    save_pairs 1
    .set .Lpair, \pair
    ldrd r4, r5, [r0, #8 * .Lpair]
    .rept ROUNDS / 2
        eor \first, \first, \first_key
        mix \first, \second
        eor \second, \second, \second_key
        .set .Lpair, .Lpair + \way
        .if .Lpair >= 0 && .Lpair < ROUNDS / 2
            ldrd r4, r5, [r0, #8 * .Lpair]
        .else
            restore_pairs 1
        .endif
        mix \second, \first
    .endr
    store_words r1, 0, r2, r3
    bx lr
end_function \name
.endm

    block cb_simon_64_encrypt, 0, 1, r2, r3, r4, r5
    block cb_simon_64_decrypt, (ROUNDS / 2 - 1), -1, r3, r2, r5, r4
