/* AES for the Cortex-M4, unrolled. tables.h describes the tables.
 *
 * Registers
 *   r0           the round keys
 *   r1-r3, r12   a byte of the state each, and then what the table has for it
 *   r4-r7        the columns before an odd round
 *   r8-r11       the columns before an even round
 *   lr           the table
 *
 * Cycles of a round: 55
 *   16 bytes   an extraction and an EOR each = 32
 *   20 loads   in three runs, as only the first load of a run takes two cycles = 23
 *
 * Every instruction of a round is 32 bits wide, so that none lies across two fetches.
 */
#ifndef CB_AES_M4_ROUNDS_INC
#define CB_AES_M4_ROUNDS_INC

#include "common/arm_blocks.inc"

/* `d` may be `column`. */
.macro split column, a, b, c, d
    uxtb.w \a, \column
    ubfx \b, \column, #8, #8
    ubfx \c, \column, #16, #8
    lsr.w \d, \column, #24
.endm

.macro look_up_columns bytes:vararg
    .irp byte, \bytes
        ldr.w \byte, [lr, \byte, lsl #2]
    .endr
.endm

.macro look_up_sbox bytes:vararg
    .irp byte, \bytes
        ldrb.w \byte, [lr, \byte]
    .endr
.endm

/* Adds what the four rows of one column give to four others. */
.macro spread t0, t1, t2, t3, a=r1, b=r2, c=r3, d=r12
    eor.w \t0, \t0, \a
    eor.w \t1, \t1, \b, ror #24
    eor.w \t2, \t2, \c, ror #16
    eor.w \t3, \t3, \d, ror #8
.endm

/* From the columns s0 to s3, which it uses up, with the round key at r0 + `key`. InvShiftRows is ShiftRows
 * with columns 1 and 3 exchanged, so a `way` of -1 expects the registers in that order.
 */
.macro round look_up, key, way, t0, t1, t2, t3, s0, s1, s2, s3
    split \s0, r1, r2, r3, r12
    ldr.w \t0, [r0, #\key]
    ldr.w \t1, [r0, #\key + 8 - 4 * \way]
    ldr.w \t2, [r0, #\key + 8]
    ldr.w \t3, [r0, #\key + 8 + 4 * \way]
    \look_up r1, r2, r3, r12
    spread \t0, \t3, \t2, \t1
    split \s1, r1, r2, r3, r12
    \look_up r1, r2, r3, r12
    spread \t1, \t0, \t3, \t2
    split \s2, r1, r2, r3, r12
    split \s3, \s0, \s1, \s2, \s3
    \look_up r1, r2, r3, r12, \s0, \s1, \s2, \s3
    spread \t2, \t1, \t0, \t3
    spread \t3, \t2, \t1, \t0, \s0, \s1, \s2, \s3
.endm

/* The function name(round_keys, out, in). A `way` of -1 takes the round keys from the last to the first. */
.macro aes_block_function name, rounds, way, columns, sbox
block_function \name, 16
    push.w {r1, r4-r11, lr}
    .set .Lkey, 8 * \rounds * (1 - \way)
    ldr.w r4, [r2]
    ldr.w r5, [r2, #8 - 4 * \way]
    ldr.w r6, [r2, #8]
    ldr.w r7, [r2, #8 + 4 * \way]
    ldr.w r8, [r0, #.Lkey]
    ldr.w r9, [r0, #.Lkey + 8 - 4 * \way]
    ldr.w r10, [r0, #.Lkey + 8]
    ldr.w r11, [r0, #.Lkey + 8 + 4 * \way]
    ldr.w lr, =\columns
    eor.w r4, r4, r8
    eor.w r5, r5, r9
    eor.w r6, r6, r10
    eor.w r7, r7, r11
    .rept \rounds / 2 - 1
        round look_up_columns, (.Lkey + 16 * \way), \way, r8, r9, r10, r11, r4, r5, r6, r7
        .set .Lkey, .Lkey + 32 * \way
        round look_up_columns, .Lkey, \way, r4, r5, r6, r7, r8, r9, r10, r11
    .endr
    round look_up_columns, (.Lkey + 16 * \way), \way, r8, r9, r10, r11, r4, r5, r6, r7
    ldr.w lr, =\sbox
    round look_up_sbox, (.Lkey + 32 * \way), \way, r4, r5, r6, r7, r8, r9, r10, r11
    ldr r1, [sp]
    str r4, [r1]
    str r5, [r1, #8 - 4 * \way]
    str r6, [r1, #8]
    str r7, [r1, #8 + 4 * \way]
    add sp, #4
    pop {r4-r11, pc}
end_function \name
.endm

#endif
