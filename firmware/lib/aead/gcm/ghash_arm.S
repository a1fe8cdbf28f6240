/* GHASH by a table of nibbles, for the XScale and the Cortex-M4. A Cortex-M0+ gets nothing from this file.
 * Words are big-endian, so a shift to the right multiplies by x.
 *
 * It is a comb: a step takes one nibble from each of the block's four words, and adds each entry that many
 * words along a sum of eight. So the sum moves only 8 times, and is reduced once.
 *
 * Registers
 *   r0, r1    words 3 and 2 of an entry, which is stored in that order
 *   r2, r3    its words 1 and 0
 *   r4-r11    the sum
 *   r12       the entry's offset, and then its address
 *   lr        the table
 *
 * Cycles of each of the 8 steps on the XScale, with no stall: 36
 *   4 entries        LDRB, 2 LDRD and 4 EOR each = 28
 *   moving the sum   8, as the first EOR on each word does half of that
 * On the Cortex-M4 an entry takes LDRB, ADD, LDM and 4 EOR, and a step 56.
 */
#include "common/arm_blocks.inc"

#if CB_SHIFTED_OPERANDS

/* Word `k` of every entry, from that word of the key and the one before it. */
.macro tabulate k, word, before
    .irp power, 1, 2, 3
        lsl r\power, \before, #32 - \power
    .endr
    .if \k == 0 /* What fell off the end returns as 1 + x + x^2 + x^7 times itself. */
        .irp power, 1, 2, 3
            eor r8, r\power, r\power, lsr #1
            eor r8, r8, r\power, lsr #2
            eor r\power, r8, r\power, lsr #7
        .endr
    .endif
    .irp power, 1, 2, 3
        eor r\power, r\power, \word, lsr #\power
    .endr
    /* In the order of a Gray code, each entry is one XOR from the last. */
    mov r8, #0
    .set .Lnibble, 0
    .irp power, 3, 2, 3, 1, 3, 2, 3, 0, 3, 2, 3, 1, 3, 2, 3
        str r8, [r0, #16 * .Lnibble + 12 - 4 * \k]
        .if \power
            eor r8, r8, r\power
        .else
            eor r8, r8, \word
        .endif
        .set .Lnibble, .Lnibble ^ (8 >> \power)
    .endr
    str r8, [r0, #16 * .Lnibble + 12 - 4 * \k]
.endm

function cb_ghash_table_setup
    save_pairs 4
    load_words r1, 0, r4, r5, r6, r7
    mvn r12, #0xff00
    reverse_four
    tabulate 0, r4, r7
    tabulate 1, r5, r4
    tabulate 2, r6, r5
    tabulate 3, r7, r6
    restore_pairs 4
    bx lr
end_function cb_ghash_table_setup

/* The frame has an offset into the table for each high nibble of the block, and then for each low one. */
#define OFFSETS 32
#define BLOCK 64
#define RETURN 68

.macro load_offset word, nibble
    .if \nibble >= 0
        ldrb r12, [sp, #OFFSETS + 16 * (\nibble & 1) + 4 * \word + \nibble / 2]
    .endif
.endm

#ifdef __thumb2__

/* The next offset is fetched before the XORs, so that its address is ready for the next LDM. */
.macro load_entry next_word, nibble
    ldm r12, {r0-r3}
    .if \nibble >= 0
        load_offset \next_word, \nibble
        add.w r12, r12, lr
    .endif
.endm

.macro add_entry z3, z2, z1, z0, before
    eor \z3, \z3, r0
    eor \z2, \z2, r1
    eor \z1, \z1, r2
    eor \z0, r3, \z0, lsr #4
    .ifnb \before
        eor \z0, \z0, \before, lsl #28
    .endif
.endm

.macro step nibble
    .if \nibble == 7
        add r12, r12, lr
        .balign 4
    .endif
    load_entry 2, \nibble
    lsr r11, r11, #4
    eor r11, r11, r10, lsl #28
    eor r10, r0, r10, lsr #4
    eor r10, r10, r9, lsl #28
    eor r9, r1, r9, lsr #4
    eor r9, r9, r8, lsl #28
    eor r8, r2, r8, lsr #4
    eor r8, r8, r7, lsl #28
    eor r7, r3, r7, lsr #4
    eor r7, r7, r6, lsl #28
    load_entry 1, \nibble
    add_entry r9, r8, r7, r6, r5
    load_entry 0, \nibble
    add_entry r8, r7, r6, r5, r4
    load_entry 3, (\nibble - 1)
    add_entry r7, r6, r5, r4
.endm

#else

/* Words 1 and 0 of the entry for the block's first word. */
.macro finish_step
    eor r5, r5, r2
    eor r4, r3, r4, lsr #4
.endm

/* Each entry's second half is added while the first half of the next one is loading. */
.macro step nibble
    ldrd r0, r1, [r12, lr]!
    finish_step
    ldrd r2, r3, [r12, #8]
    lsr r11, r11, #4
    load_offset 2, \nibble
    eor r11, r11, r10, lsl #28
    eor r10, r0, r10, lsr #4
    eor r10, r10, r9, lsl #28
    eor r9, r1, r9, lsr #4
    eor r9, r9, r8, lsl #28

    ldrd r0, r1, [r12, lr]!
    eor r8, r2, r8, lsr #4
    eor r8, r8, r7, lsl #28
    eor r7, r3, r7, lsr #4
    ldrd r2, r3, [r12, #8]
    eor r9, r9, r0
    load_offset 1, \nibble
    eor r8, r8, r1
    eor r7, r7, r6, lsl #28

    ldrd r0, r1, [r12, lr]!
    eor r7, r7, r2
    eor r6, r3, r6, lsr #4
    ldrd r2, r3, [r12, #8]
    eor r8, r8, r0
    load_offset 0, \nibble
    eor r7, r7, r1
    eor r6, r6, r5, lsl #28

    ldrd r0, r1, [r12, lr]!
    eor r6, r6, r2
    eor r5, r3, r5, lsr #4
    ldrd r2, r3, [r12, #8]
    eor r7, r7, r0
    load_offset 3, (\nibble - 1)
    eor r6, r6, r1
    eor r5, r5, r4, lsl #28
.endm

#endif

/* x^128 = 1 + x + x^2 + x^7 */
.macro reduce high, to, next
    eor \next, \next, \high, lsl #31
    eor \next, \next, \high, lsl #30
    eor \next, \next, \high, lsl #25
    eor \to, \to, \high
    eor \to, \to, \high, lsr #1
    eor \to, \to, \high, lsr #2
    eor \to, \to, \high, lsr #7
.endm

function cb_ghash_table_multiply
    save_pairs 4, 40
    ldr r12, =0xf0f0f0f0
    load_words r0, 0, r4, r5, r6, r7
    store_words sp, BLOCK, r0, lr
    mov lr, r1
    .irp word, 4, 5, 6, 7
        and r2, r12, r\word
        and r3, r12, r\word, lsl #4
        str r2, [sp, #OFFSETS + 4 * \word - 16]
        str r3, [sp, #OFFSETS + 4 * \word]
    .endr
    load_offset 3, 7
    .irp register, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11
        mov \register, #0
    .endr
    .irp nibble, 7, 6, 5, 4, 3, 2, 1, 0
        step \nibble
    .endr
#ifndef __thumb2__
    finish_step
#endif
    ldrd r0, r1, [sp, #BLOCK]
    reduce r11, r7, r8
    reduce r10, r6, r7
    reduce r9, r5, r6
    reduce r8, r4, r5
    mvn r12, #0xff00
    reverse_four
    store_words r0, 0, r4, r5, r6, r7
    restore_pairs 4, 40
    bx r1
end_function cb_ghash_table_multiply

#endif
