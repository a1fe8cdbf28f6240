/* AES for the Cortex-M0+, unrolled, with a table of 4 KB for each direction.
 *
 * This CPU has no free rotation, and no registers for the addresses of four tables. So between rounds,
 * column c is held turned left by c bytes (right, when decrypting), and so are the round keys. All four
 * bytes of column j then need the same table: that of tables.h, turned by j bytes. The four tables are
 * interleaved, and odd and even rounds take the columns in opposite orders, so a round changes table
 * three times.
 *
 * Registers
 *   r0           before an odd round: column 0, with the others in r1 to r3
 *   r4           before an even round: column 3, with the others in r1 to r3
 *   r1-r3        with the other of r0 and r4: the new columns, which start as the round key
 *   r5           scratch
 *   r6           the table
 *   r7           0xff0
 *   r8, r9, lr   the columns that wait for their turn
 *   r12          the round keys
 *
 * Cycles of a round: 96
 *   16 bytes              a shift, ANDS, LDR and EORS each = 80
 *   round key             7
 *   waiting columns       3 x 2 = 6
 *   changes of table      3
 */
#ifndef CB_AES_M0_ROUNDS_INC
#define CB_AES_M0_ROUNDS_INC

#include "common/arm_blocks.inc"
#include "sboxes.h"

#define TABLE_BYTES 4096

/* Each entry is a column, turned by 0 to 3 bytes. The S-box follows. */
.macro interleaved_table name, way, sbox:vararg
constant_table \name
    .irp s, \sbox
        .set .Lx1, (\s << 1) ^ (\s >> 7) * 0x11b
        .set .Lx2, (.Lx1 << 1) ^ (.Lx1 >> 7) * 0x11b
        .set .Lx3, (.Lx2 << 1) ^ (.Lx2 >> 7) * 0x11b
        .set .Lcolumn, (\s * 0x01010100) ^ (.Lx1 * 0x01000001)
        .if \way < 0
            .set .Lcolumn, .Lcolumn ^ (.Lx2 * 0x00010001) ^ (.Lx3 * 0x01010101)
        .endif
        .irp j, 0, 1, 2, 3
            .set .Lturn, (8 * \j * \way) & 31
            .word ((.Lcolumn << .Lturn) | (.Lcolumn >> (32 - .Lturn))) & 0xffffffff
        .endr
    .endr
    .byte \sbox
    .size \name, . - \name
.endm

/* Adds what column `j` gives to each of the new columns. `turned` is 0 in the first round. */
.macro spread_mixed from, j, way, turned, columns:vararg
    .set .Lc, 0
    .irp to, \columns
        .set .Lplace, (\way * (\j - .Lc + \turned * \j)) & 3
        .if .Lplace
            lsrs r5, \from, #8 * .Lplace - 4
        .else
            lsls r5, \from, #4
        .endif
        ands r5, r7
        ldr r5, [r6, r5]
        eors \to, r5
        .set .Lc, .Lc + 1
    .endr
.endm

/* Takes r5, which was byte `place` of column `j`, through the S-box to its row in r0 to r3. */
.macro place_plain place, j, way
    .set .Lrow, (\place - \way * \j) & 3
    ldrb r5, [r6, r5]
    .if .Lrow
        lsls r5, #8 * .Lrow
    .endif
    .irp c, 0, 1, 2, 3
        .if \c == (\j - \way * .Lrow) & 3
            eors r\c, r5
        .endif
    .endr
.endm

/* The last round leaves its columns unturned. */
.macro spread_plain j, way
    uxtb r5, r4
    place_plain 0, \j, \way
    lsrs r5, r4, #24
    place_plain 3, \j, \way
    rev16 r4, r4
    uxtb r5, r4
    place_plain 1, \j, \way
    lsrs r5, r4, #24
    place_plain 2, \j, \way
.endm

.macro begin_round key, columns:vararg
    mov r8, r1
    mov r9, r2
    mov lr, r3
    mov r5, r12
    .if \key
        adds r5, #\key
    .endif
    ldm r5!, {\columns}
.endm

.macro odd_round key, way, turned=1
    begin_round \key, r1-r4
    spread_mixed r0, 0, \way, \turned, r1, r2, r3, r4
    .set .Lj, 1
    .irp waiting, r8, r9, lr
        mov r0, \waiting
        adds r6, #4
        spread_mixed r0, .Lj, \way, \turned, r1, r2, r3, r4
        .set .Lj, .Lj + 1
    .endr
.endm

.macro even_round key, way
    begin_round \key, r0-r3
    spread_mixed r4, 3, \way, 1, r0, r1, r2, r3
    .set .Lj, 2
    .irp waiting, lr, r9, r8
        mov r4, \waiting
        subs r6, #4
        spread_mixed r4, .Lj, \way, 1, r0, r1, r2, r3
        .set .Lj, .Lj - 1
    .endr
.endm

.macro last_round key, way
    begin_round \key, r0-r3
    adds r6, r7
    adds r6, #TABLE_BYTES - 0xff0 - 12
    spread_plain 3, \way
    .set .Lj, 2
    .irp waiting, lr, r9, r8
        mov r4, \waiting
        spread_plain .Lj, \way
        .set .Lj, .Lj - 1
    .endr
.endm

/* The function name(round_keys, out, in). A `way` of -1 takes the round keys from the last to the first. */
.macro aes_block_function name, rounds, way, table
block_function \name, 16
    mov r12, r0
    mov r0, r8
    mov r3, r9
    push {r0, r1, r3-r7, lr}
    mov r4, r12
    .set .Lkey, 8 * \rounds * (1 - \way)
    .if .Lkey
        adds r4, #.Lkey
    .endif
    ldm r2, {r0-r3}
    ldm r4, {r4-r7}
    eors r0, r4
    eors r1, r5
    eors r2, r6
    eors r3, r7
    ldr r6, =\table
    movs r7, #0xff
    lsls r7, #4
    b .Lrounds\@
    .ltorg /* The function's end is out of reach. */
.Lrounds\@:
    odd_round (.Lkey + 16 * \way), \way, 0
    .rept \rounds / 2 - 1
        .set .Lkey, .Lkey + 32 * \way
        even_round .Lkey, \way
        odd_round (.Lkey + 16 * \way), \way
    .endr
    last_round (.Lkey + 32 * \way), \way
    pop {r4-r6}
    mov r8, r4
    mov r9, r6
    stm r5!, {r0-r3}
    pop {r4-r7, pc}
end_function \name
.endm

#endif
