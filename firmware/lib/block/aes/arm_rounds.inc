/* AES's rounds and key schedule as macros for the XScale, for AES itself and for LEX. tables.h describes
 * the tables. One table of 1 KB serves all four rows, as a rotation costs nothing.
 *
 * Registers
 *   r0           the round keys
 *   r1-r3, r12   a byte of the state each, and then what the table has for it
 *   r4-r7        the columns before an odd round
 *   r8-r11       the columns before an even round
 *   lr           the table
 *
 * Cycles of a round, with no stall
 *   round key   2 LDRD
 *   16 bytes    AND, LDR and EOR each = 48; in the last round 44, as a top byte is an index as it stands
 */
#ifndef CB_AES_ARM_ROUNDS_INC
#define CB_AES_ARM_ROUNDS_INC

#include "common/arm_blocks.inc"

/* Adds row 0 of `a`, row 1 of `b` and so on to a column, through the S-box and MixColumns. */
.macro aes_mixed_column to, a, b, c, d
    and r1, \a, #0xff
    and r2, \b, #0xff00
    and r3, \c, #0xff0000
    and r12, \d, #0xff000000
    ldr r1, [lr, r1, lsl #2]
    ldr r2, [lr, r2, lsr #6]
    ldr r3, [lr, r3, lsr #14]
    ldr r12, [lr, r12, lsr #22]
    eor \to, \to, r1
    eor \to, \to, r2, ror #24
    eor \to, \to, r3, ror #16
    eor \to, \to, r12, ror #8
.endm

/* The same through the S-box alone. */
.macro aes_plain_column to, a, b, c, d
    and r1, \a, #0xff
    and r2, \b, #0xff00
    and r3, \c, #0xff0000
    ldrb r1, [lr, r1]
    ldrb r2, [lr, r2, lsr #8]
    ldrb r3, [lr, r3, lsr #16]
    ldrb r12, [lr, \d, lsr #24]
    eor \to, \to, r1
    eor \to, \to, r2, lsl #8
    eor \to, \to, r3, lsl #16
    eor \to, \to, r12, lsl #24
.endm

/* From the columns s0 to s3, with the round key at r0 + `key`. A `way` of -1 turns the rows backward. */
.macro aes_round column, key, way, t0, t1, t2, t3, s0, s1, s2, s3
    ldrd \t0, \t1, [r0, #\key]
    .if \way > 0
        \column \t0, \s0, \s1, \s2, \s3
        ldrd \t2, \t3, [r0, #\key + 8]
        \column \t1, \s1, \s2, \s3, \s0
        \column \t2, \s2, \s3, \s0, \s1
        \column \t3, \s3, \s0, \s1, \s2
    .else
        \column \t0, \s0, \s3, \s2, \s1
        ldrd \t2, \t3, [r0, #\key + 8]
        \column \t1, \s1, \s0, \s3, \s2
        \column \t2, \s2, \s1, \s0, \s3
        \column \t3, \s3, \s2, \s1, \s0
    .endif
.endm

.macro aes_odd_round key, way=1
    aes_round aes_mixed_column, \key, \way, r8, r9, r10, r11, r4, r5, r6, r7
.endm

.macro aes_even_round key, way=1, column=aes_mixed_column
    aes_round \column, \key, \way, r4, r5, r6, r7, r8, r9, r10, r11
.endm

/* Encrypts r4 to r7. With a `way` of -1 it decrypts, and takes the round keys from the last to the first. */
.macro aes_cipher rounds, way=1, columns=cb_aes_columns, sbox=cb_aes_sbox
    .set .Lkey, 8 * \rounds * (1 - \way)
    ldrd r8, r9, [r0, #.Lkey]
    ldr lr, =\columns
    ldrd r10, r11, [r0, #.Lkey + 8]
    eor r4, r4, r8
    eor r5, r5, r9
    eor r6, r6, r10
    eor r7, r7, r11
    .rept \rounds / 2 - 1
        aes_odd_round (.Lkey + 16 * \way), \way
        .set .Lkey, .Lkey + 32 * \way
        aes_even_round .Lkey, \way
    .endr
    aes_odd_round (.Lkey + 16 * \way), \way
    ldr lr, =\sbox
    aes_even_round (.Lkey + 32 * \way), \way, aes_plain_column
.endm

/* A word of the key schedule (FIPS 197, 5.2) that takes the one before it through the S-box, turned right
 * by `turn` bits.
 */
.macro aes_substituted_word word, before, turn
    and r1, \before, #0xff
    and r2, \before, #0xff00
    and r3, \before, #0xff0000
    ldrb r1, [lr, r1]
    ldrb r2, [lr, r2, lsr #8]
    ldrb r3, [lr, r3, lsr #16]
    ldrb r12, [lr, \before, lsr #24]
    rotated eor, \word, \word, r1, \turn
    rotated eor, \word, \word, r2, (\turn + 24)
    rotated eor, \word, \word, r3, (\turn + 16)
    rotated eor, \word, \word, r12, (\turn + 8)
.endm

/* The next words of the schedule, each in the register of the word `count` places before it. */
.macro aes_next_words count, before, word, rest:vararg
    .if .Lword >= 4 * \count + 28
        .exitm
    .elseif .Lword % \count == 0
        aes_substituted_word \word, \before, 8
        eor \word, \word, #.Lconstant
        .set .Lconstant, (.Lconstant << 1) ^ (0x11b & (.Lconstant >= 0x80))
    .elseif \count == 8 && .Lword % 8 == 4
        aes_substituted_word \word, \before, 0
    .else
        eor \word, \word, \before
    .endif
    str \word, [r0, #4 * .Lword]
    .set .Lword, .Lword + 1
    .ifnb \rest
        aes_next_words \count, \word, \rest
    .endif
.endm

/* The function name(round_keys, key) for a key of `count` words, which it holds in `words`, ending with
 * `last`. A 128-bit round key takes 19 cycles.
 */
.macro aes_key_setup name, count, last, words:vararg
key_function \name, (4 * \count)
    save_pairs (\count / 2), 8
    str lr, [sp, #4 * \count]
    load_words r1, 0, \words
    ldr lr, =cb_aes_sbox
    store_words r0, 0, \words
    .set .Lconstant, 1
    .set .Lword, \count
    .rept 10
        aes_next_words \count, \last, \words
    .endr
    ldr lr, [sp, #4 * \count]
    restore_pairs (\count / 2), 8
    bx lr
end_function \name
.endm

/* The function name(round_keys, out, in). */
.macro aes_block_function name, arguments:vararg
block_function \name, 16
    save_pairs 4, 8
    str lr, [sp, #36]
    str r1, [sp, #32]
    load_words r2, 0, r4, r5, r6, r7
    aes_cipher \arguments
    ldrd r0, r1, [sp, #32]
    ldrd r10, r11, [sp, #24]
    ldrd r8, r9, [sp, #16]
    store_words r0, 0, r4, r5, r6, r7
    restore_pairs 2, 24
    bx r1
end_function \name
.endm

#endif
