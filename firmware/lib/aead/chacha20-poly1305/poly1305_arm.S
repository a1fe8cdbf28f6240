/* Poly1305's blocks for the XScale and the Cortex-M4, on words of 32 bits. poly1305_block.c has the method.
 *
 * Registers
 *   r0, r2-r5  the sum     r1  the message     r6-r9  two columns of the product
 *   r10, r11   minus the excess of a column    r12, lr  factors
 *
 * Cycles of a block on the XScale
 *   20 products, one in every 4 cycles, hide the loads of their factors and the sum of the excess. Adding
 *   the message takes 11, carries 12, the reduction 8 and the loop 3: about 115.
 */
#include "common/arm_words.inc"

/* As CB_HAS_MUL64 of common/multiply.h. */
#if CB_SHIFTED_OPERANDS && !defined(__ARM_ARCH_7M__)

#define H0 r0
#define H1 r2
#define H2 r3
#define H3 r4
#define H4 r5
#define LOW_A r6
#define HIGH_A r7
#define LOW_B r8
#define HIGH_B r9
#define LOW_E r10
#define HIGH_E r11

/* The frame. Word j of the sum meets FACTOR(c - j) in column c. */
#define FACTOR(n) [sp, #4 * ((n) + 3)]
#define END 28
#define STATE 32
/* cb_poly1305 */
#define R 20

#define BIAS_BIT 29
/* Only the XScale's multiplier needs the bias. */
#if __ARM_ARCH < 6
#define BIASED(...) __VA_ARGS__
#else
#define BIASED(...)
#endif

.macro store_factor n, value
    BIASED(orr \value, \value, #1 << BIAS_BIT)
    str \value, FACTOR(\n)
.endm

.macro subtract_excess word
    BIASED(subs LOW_E, LOW_E, \word, lsl #BIAS_BIT)
    BIASED(sbc HIGH_E, HIGH_E, \word, lsr #32 - BIAS_BIT)
.endm

.macro correct low, high
    BIASED(adds \low, \low, LOW_E)
    BIASED(adc \high, \high, HIGH_E)
.endm

function cb_poly1305_blocks
    push {r0, r4-r11, lr}
    sub sp, sp, #STATE
    load_words r0, R, r6, r7, r8, r9
    add r2, r1, r2
    str r2, [sp, #END]
    add r10, r7, r7, lsr #2
    add r11, r8, r8, lsr #2
    add r12, r9, r9, lsr #2
    .set .Ln, -3
    .irp factor, r10, r11, r12, r6, r7, r8, r9
        store_factor .Ln, \factor
        .set .Ln, .Ln + 1
    .endr
    load_words r0, 4, H1, H2, H3, H4
    ldr H0, [r0]

1:  .irp word, r6, r7, r8, r9
        ldr \word, [r1], #4
    .endr
    ldr r12, FACTOR(1)
    adds H0, H0, r6
    adcs H1, H1, r7
    adcs H2, H2, r8
    adcs H3, H3, r9

    /* Columns 0 and 1, in A and B. */
    umull LOW_B, HIGH_B, H0, r12
    ldr lr, FACTOR(0)
    adc H4, H4, #1
    BIASED(mov LOW_E, #0)
    umull LOW_A, HIGH_A, H0, lr
    BIASED(mov HIGH_E, #0)
    subtract_excess H0
    umlal LOW_B, HIGH_B, H1, lr
    ldr r12, FACTOR(-1)
    ldr lr, FACTOR(-2)
    umlal LOW_A, HIGH_A, H1, r12
    subtract_excess H1
    umlal LOW_B, HIGH_B, H2, r12
    subtract_excess H2
    umlal LOW_A, HIGH_A, H2, lr
    ldr r12, FACTOR(-3)
    umlal LOW_B, HIGH_B, H3, lr
    subtract_excess H3
    umlal LOW_A, HIGH_A, H3, r12
    ldr lr, FACTOR(3)
    umlal LOW_B, HIGH_B, H4, r12
    ldr r12, FACTOR(2)
    correct LOW_A, HIGH_A
    subtract_excess H4
    correct LOW_B, HIGH_B
    adds LOW_B, LOW_B, HIGH_A
    adc HIGH_B, HIGH_B, #0

    /* Column 2 grows from that carry, in HIGH_B and HIGH_A, and column 3 from E. */
#if __ARM_ARCH < 6
    adds HIGH_B, HIGH_B, LOW_E
    adc HIGH_A, HIGH_E, #0
    umlal LOW_E, HIGH_E, H0, lr
#else
    mov HIGH_A, #0
    umull LOW_E, HIGH_E, H0, lr
#endif
    ldr lr, FACTOR(1)
    umlal HIGH_B, HIGH_A, H0, r12
    umlal LOW_E, HIGH_E, H1, r12
    ldr r12, FACTOR(0)
    umlal HIGH_B, HIGH_A, H1, lr
    ldr H1, FACTOR(-1)
    umlal LOW_E, HIGH_E, H2, lr
    ldr lr, FACTOR(-2)
    umlal HIGH_B, HIGH_A, H2, r12
    ldr H2, [sp, #END]
    umlal LOW_E, HIGH_E, H3, r12
    mul H0, H4, r12
    umlal HIGH_B, HIGH_A, H3, H1
    BIASED(sub H0, H0, H4, lsl #BIAS_BIT)
    umlal LOW_E, HIGH_E, H4, H1
    sub r12, H2, r1
    umlal HIGH_B, HIGH_A, H4, lr
    add HIGH_E, HIGH_E, H0
    adds LOW_E, LOW_E, HIGH_A
    adc HIGH_E, HIGH_E, #0

    bic H0, HIGH_E, #3
    and H4, HIGH_E, #3
    add H0, H0, HIGH_E, lsr #2
    adds H0, H0, LOW_A
    adcs H1, LOW_B, #0
    adcs H2, HIGH_B, #0
    adcs H3, LOW_E, #0
    adc H4, H4, #0
    cmp r12, #0
    bne 1b

    ldr r1, [sp, #STATE]
    add sp, sp, #STATE + 4
    store_words r1, 0, H0, H1, H2, H3, H4
    pop {r4-r11, pc}

#endif
