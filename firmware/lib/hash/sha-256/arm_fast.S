/* SHA-256's compression function for the XScale and the Cortex-M4, 16 rounds to a pass. The schedule is a
 * ring of 16 words on the stack.
 *
 * Registers
 *   r4-r11  a to h     r12  scratch     lr  the next constant
 *   r0-r3   in turn: b ^ c, the previous schedule word, this one and the next
 *
 * Cycles of a round on the XScale
 *   Sigma1 3, Ch 4, constant and schedule word 3, the new e 1, Sigma0 3, Maj 4: 18.
 *   Loading a word of the block adds 1, and making a further word 12. A block takes about 1,920.
 */
#include "common/arm_words.inc"
#include "constants.h"

#if CB_SHIFTED_OPERANDS

#define T r12
#define CONSTANTS lr
#define END 64
#define STATE 72
#define SLOT(t) [sp, #4 * ((t) & 15)]

constant_table cb_sha_256_constants
    .word CB_SHA_256_CONSTANTS
    .size cb_sha_256_constants, . - cb_sha_256_constants

.macro small_sigma to, x, first, second, shift
    ror T, \x, #\first
    eor T, T, \x, ror #\second
    eor \to, T, \x, lsr #\shift
.endm

/* The rounds from .Lt to 15. Where it `expands`, `w` comes with words t - 16 and t - 2 already summed, and
 * `previous` is word t - 1. Maj is b ^ ((a ^ b) & (b ^ c)), and this round's a ^ b is the next one's b ^ c.
 */
.macro rounds expands, a, b, c, d, e, f, g, h, b_c, previous, w, next
    .if \expands
        ldr \next, SLOT(.Lt - 15)
        small_sigma \previous, \previous, 17, 19, 10
        small_sigma T, \next, 7, 18, 3
        add \next, \next, \previous
        ldr \previous, SLOT(.Lt - 7)
        add \w, \w, T
        eor T, \e, \e, ror #5
        add \w, \w, \previous
        ldr \previous, [CONSTANTS], #4
        str \w, SLOT(.Lt)
    .else
        ldr \w, SLOT(.Lt)
        ldr \previous, [CONSTANTS], #4
        eor T, \e, \e, ror #5
    .endif
    eor T, T, \e, ror #19
    add \h, \h, \w
    add \h, \h, T, ror #6
    add \h, \h, \previous
    eor T, \f, \g
    and T, T, \e
    eor T, T, \g
    add \h, \h, T
    add \d, \d, \h
    eor T, \a, \a, ror #11
    eor T, T, \a, ror #20
    eor \previous, \a, \b
    add \h, \h, T, ror #2
    and \b_c, \b_c, \previous
    eor \b_c, \b_c, \b
    add \h, \h, \b_c
    .set .Lt, .Lt + 1
    .if .Lt < 16
        rounds \expands, \h, \a, \b, \c, \d, \e, \f, \g, \previous, \w, \next, \b_c
    .endif
.endm

.macro sixteen_rounds expands
    .set .Lt, 0
    rounds \expands, r4, r5, r6, r7, r8, r9, r10, r11, r0, r1, r2, r3
.endm

.macro add_to_state offset, a, b, c, d
    load_words lr, \offset, r0, r1, r2, r3
    add r0, r0, \a
    add r1, r1, \b
    add r2, r2, \c
    add r3, r3, \d
    store_words lr, \offset, r0, r1, r2, r3
.endm

function cb_sha_256_compress
    push {r0, r4-r11, lr}
    sub sp, sp, #STATE
    ldr CONSTANTS, =cb_sha_256_constants
    copy_big_endian 64, 4
    load_words r0, 0, r4, r5, r6, r7, r8, r9, r10, r11
    add T, CONSTANTS, #256
    str T, [sp, #END]
    eor r0, r5, r6
    sixteen_rounds 0

    ldr r3, SLOT(14)
    ldr r2, SLOT(0)
    small_sigma r3, r3, 17, 19, 10
    add r2, r2, r3
1:  sixteen_rounds 1
    ldr T, [sp, #END]
    cmp T, CONSTANTS
    bne 1b

    ldr lr, [sp, #STATE]
    add sp, sp, #STATE + 4
    add_to_state 0, r4, r5, r6, r7
    add_to_state 16, r8, r9, r10, r11
    pop {r4-r11, pc}
    .ltorg

#endif
