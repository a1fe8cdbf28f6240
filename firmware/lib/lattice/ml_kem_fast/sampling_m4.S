/* The kernels that sample, for a Cortex-M4. Eight candidates take about 35 cycles to accept, and eight
 * coefficients of noise 35, or 56 if eta is 3.
 */
#ifdef __ARM_FEATURE_DSP

#include "common/arm.inc"

#define NEXT r0
#define END r1
#define IN r2
#define DRAWN r3
#define MODULUS r4
#define W0 r5        /* words of the input */
#define W1 r6
#define W2 r7
#define IN_END ip

/* After a 16-bit comparison, IT is free. */
.macro accept_drawn
    cmp     DRAWN, MODULUS
    it      lo
    strhlo  DRAWN, [NEXT], #2
.endm

.macro accept_field word, first
    ubfx    DRAWN, \word, #\first, #12
    accept_drawn
.endm

/* A field that begins at bit `first` of `low`, and ends in `high`. */
.macro accept_across low, first, high
    lsr.w   DRAWN, \low, #\first
    bfi     DRAWN, \high, #32 - \first, #\first - 20
    accept_drawn
.endm

function cb_ml_kem_fast_accept
    push    {r4-r7}
    movw    MODULUS, #3329
    add     IN_END, IN, #168
    .balign 4
1:  ldmia.w IN!, {W0, W1, W2}
    accept_field W0, 0
    accept_field W0, 12
    accept_across W0, 24, W1
    accept_field W1, 4
    accept_field W1, 16
    accept_across W1, 28, W2
    accept_field W2, 8
    accept_field W2, 20
    cmp     NEXT, END
    it      lo
    cmplo   IN, IN_END
    blo     1b
    pop     {r4-r7}
    bx      lr
    .size cb_ml_kem_fast_accept, . - cb_ml_kem_fast_accept

/* Noise. W0, W1, W2 and W3 are pairs of coefficients. x - y is the number of ones in x and of zeros in y,
 * less eta. BITS gets that number for each coefficient.
 */
#define F r0
#define BYTES r1
#define F_END r2
#define BITS r3
#define T r4
#define W3 r8
#define SPREAD r9    /* fields of BITS in the low half, and those after them in the high half */
#define ONES r10     /* for eta = 3: the lowest of every three bits, and the bits of y */
#define Y_BITS r11
#define MASK ip
#define ETAS lr

.macro add_pair word, first=0
    .if \first
        and.w   T, MASK, SPREAD, lsr #\first
    .else
        and.w   T, MASK, SPREAD
    .endif
    uadd16  \word, \word, T
    usub16  \word, \word, ETAS
.endm

function cb_ml_kem_fast_add_noise
    push    {r4-r11, lr}
    mov     MASK, #0x00070007
    orr     ETAS, r2, r2, lsl #16
    cmp     r2, #2
    add     F_END, F, #512
    bne     2f
    .balign 4
1:  ldr     BITS, [BYTES], #4
    ldr.w   W0, [F]
    ldr.w   W1, [F, #4]
    ldr.w   W2, [F, #8]
    ldr.w   W3, [F, #12]
    eor     BITS, BITS, #0xcccccccc
    and     T, BITS, #0xaaaaaaaa
    bic     BITS, BITS, #0xaaaaaaaa
    add.w   BITS, BITS, T, lsr #1
    and     T, BITS, #0xcccccccc
    bic     BITS, BITS, #0xcccccccc
    add.w   BITS, BITS, T, lsr #2
    pkhbt   SPREAD, BITS, BITS, lsl #12
    add_pair W0
    add_pair W1, 8
    lsr.w   BITS, BITS, #16
    pkhbt   SPREAD, BITS, BITS, lsl #12
    add_pair W2
    add_pair W3, 8
    str.w   W1, [F, #4]
    str.w   W2, [F, #8]
    str.w   W3, [F, #12]
    str     W0, [F], #16
    cmp     F, F_END
    bne     1b
    pop     {r4-r11, pc}

2:  ldr     ONES, =0x249249
    ldr     Y_BITS, =0xe38e38
    .balign 4
3:  ldrb.w  T, [BYTES, #2]
    ldrh    BITS, [BYTES], #3
    ldr.w   W0, [F]
    ldr.w   W1, [F, #4]
    orr.w   BITS, BITS, T, lsl #16
    eor.w   BITS, BITS, Y_BITS
    and.w   T, ONES, BITS, lsr #1
    and.w   SPREAD, ONES, BITS, lsr #2
    and.w   BITS, ONES, BITS
    add.w   BITS, BITS, T
    add.w   BITS, BITS, SPREAD
    add.w   BITS, BITS, BITS, lsr #3
    pkhbt   SPREAD, BITS, BITS, lsl #10
    add_pair W0
    lsr.w   BITS, BITS, #12
    pkhbt   SPREAD, BITS, BITS, lsl #10
    add_pair W1
    str.w   W1, [F, #4]
    str     W0, [F], #8
    cmp     F, F_END
    bne     3b
    pop     {r4-r11, pc}
    .ltorg
    .size cb_ml_kem_fast_add_noise, . - cb_ml_kem_fast_add_noise

#endif
