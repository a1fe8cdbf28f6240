/* SHA-512's compression function for the XScale and the Cortex-M4, four rounds to a pass.
 *
 * The stack holds 16 schedule words, and above them a to d and e to h as two rings of four words. A round
 * writes only its new a and e there.
 *
 * A 64-bit rotation is a 32-bit rotation of each half, XORed with a shift of low ^ high. That correction is
 * the same for both halves, so a sigma function takes 10 instructions, not 12.
 *
 * Registers
 *   r0-r11  six pairs, low half first: a, e, b ^ c, the round's sum and two for scratch
 *   r12     the next constant          lr  the next schedule word
 *
 * Cycles of a round on the XScale
 *   The Sigmas 24, Ch 8, Maj 8, other sums 6, loads 7, stores 4: 57. Each of the 64 further schedule words
 *   takes 30. A block takes about 6,900.
 */
#include "common/arm_words.inc"

#if CB_SHIFTED_OPERANDS

#define CONSTANTS r12
#define SCHEDULE lr
#define E r2, r3
#define T r8, r9
#define RINGS 128
#define END 192
#define STATE 200
#define SLOT(t) [sp, #8 * ((t) & 15)]
/* Where the working variable `n` is, counting from a, in a round that is `round` modulo 4. */
#define PLACE(n, round) [sp, #RINGS + 8 * (((n) & 4) + (((n) - (round)) & 3))]

.macro add_pair low, high, other_low, other_high
    adds \low, \low, \other_low
    adc \high, \high, \other_high
.endm

.macro each op, low, high, other_low, other_high
    \op \low, \low, \other_low
    \op \high, \high, \other_high
.endm

/* `op` with what a rotation by `bits` moves between the halves. */
.macro with_correction bits, op, operands:vararg
    .if \bits < 32
        \op \operands, lsl #32 - \bits
    .else
        \op \operands, lsr #\bits - 32
    .endif
.endm

/* Sets a pair to the XOR of two rotations of x and a third, or a shift. It comes with x's low ^ high in its
 * own low half, so that the caller can put a load between that and its first shift.
 */
.macro sigma low, high, x_low, x_high, first, second, third=0, shift=0
    with_correction \first, mov, \high, \low
    with_correction \second, eor, \high, \high, \low
    .if \third
        with_correction \third, eor, \high, \high, \low
    .endif
    rotated eor, \low, \high, \x_low, \first
    rotated eor, \high, \high, \x_high, \first
    .irp bits, \second, \third
        .if \bits
            rotated eor, \low, \low, \x_low, \bits
            rotated eor, \high, \high, \x_high, \bits
        .endif
    .endr
    .if \shift
        eor \low, \low, \x_low, lsr #\shift
        eor \low, \low, \x_high, lsl #32 - \shift
        eor \high, \high, \x_high, lsr #\shift
    .endif
.endm

/* The sum s becomes the next a. Maj is b ^ ((a ^ b) & (b ^ c)), where x is b ^ c, and u becomes the next. */
.macro one_round round, a0, a1, s0, s1, x0, x1, u0, u1
    ldrd \s0, \s1, PLACE(7, \round)
    eor r8, E
    ldrd \u0, \u1, [CONSTANTS], #8
    sigma T, E, 14, 18, 41
    add_pair \s0, \s1, T
    ldrd T, PLACE(5, \round)
    add_pair \s0, \s1, \u0, \u1
    ldrd \u0, \u1, PLACE(6, \round)
    each and, T, E
    add_pair \s0, \s1, T
    ldrd T, [SCHEDULE], #8
    each bic, \u0, \u1, E
    add_pair \s0, \s1, \u0, \u1
    ldrd E, PLACE(3, \round)
    add_pair \s0, \s1, T

    eor \u0, \a0, \a1
    ldrd T, PLACE(1, \round)
    sigma \u0, \u1, \a0, \a1, 28, 34, 39
    add_pair E, \s0, \s1
    strd E, PLACE(7, \round)
    add_pair \s0, \s1, \u0, \u1
    eor \u0, \a0, r8
    eor \u1, \a1, r9
    each and, \x0, \x1, \u0, \u1
    each eor, \x0, \x1, T
    add_pair \s0, \s1, \x0, \x1
    strd \s0, \s1, PLACE(3, \round)
.endm

/* Replaces the schedule from word .Lt on (FIPS 180-4, 6.4.2). The pairs p, q and w have words t - 2, t - 1
 * and t - 16, and n is spare.
 */
.macro next_words p0, p1, q0, q1, w0, w1, n0, n1
    eor r8, \p0, \p1
    ldrd \n0, \n1, SLOT(.Lt - 15)
    sigma T, \p0, \p1, 19, 61, shift=6
    add_pair \w0, \w1, T
    eor r8, \n0, \n1
    ldrd r10, r11, SLOT(.Lt - 7)
    sigma T, \n0, \n1, 1, 8, shift=7
    add_pair \w0, \w1, T
    add_pair \w0, \w1, r10, r11
    strd \w0, \w1, SLOT(.Lt)
    .set .Lt, .Lt + 1
    .if .Lt < 16
        next_words \q0, \q1, \w0, \w1, \n0, \n1, \p0, \p1
    .endif
.endm

function cb_sha_512_compress
    push {r0, r4-r11, lr}
    sub sp, sp, #STATE
    copy_big_endian 128, 8
    ldr CONSTANTS, =cb_sha_512_constants
    add lr, sp, #RINGS
    .rept 2
        ldmia r0!, {r4-r11}
        stmia lr!, {r4-r11}
    .endr
    add r0, CONSTANTS, #8 * 80
    str r0, [sp, #END]

1:  ldrd r6, r7, PLACE(1, 0)
    mov SCHEDULE, sp
    ldrd T, PLACE(2, 0)
    ldrd E, PLACE(4, 0)
    ldrd r0, r1, PLACE(0, 0)
    each eor, r6, r7, T
2:  .irp round, 0, 2
        one_round \round, r0, r1, r4, r5, r6, r7, r10, r11
        one_round (\round + 1), r4, r5, r0, r1, r10, r11, r6, r7
    .endr
    add r8, sp, #RINGS
    cmp SCHEDULE, r8
    bne 2b
    ldr r8, [sp, #END]
    ldrd r0, r1, SLOT(14)
    ldrd r2, r3, SLOT(15)
    cmp CONSTANTS, r8
    beq 3f
    ldrd r4, r5, SLOT(0)
    .set .Lt, 0
    next_words r0, r1, r2, r3, r4, r5, r6, r7
    b 1b

3:  ldr r12, [sp, #STATE]
    .rept 4
        ldrd r0, r1, [SCHEDULE], #8
        ldrd r4, r5, [r12]
        ldrd r2, r3, [SCHEDULE], #8
        ldrd r6, r7, [r12, #8]
        add_pair r0, r1, r4, r5
        strd r0, r1, [r12], #8
        add_pair r2, r3, r6, r7
        strd r2, r3, [r12], #8
    .endr
    add sp, sp, #STATE + 4
    pop {r4-r11, pc}
    .ltorg

#endif
