/* The kernels that pack and unpack, for a Cortex-M4. A turn of a loop moves eight coefficients and `width`
 * bytes. It takes 32 to 58 cycles to pack them, and 27 to 42 to unpack them.
 */
#ifdef __ARM_FEATURE_DSP

#include "common/arm.inc"

#define END r2       /* of the polynomial */
#define T r3
#define W0 r4        /* the packed bytes */
#define W1 r5
#define W2 r6
#define PAIR r7      /* of coefficients */
#define FACTOR r8
#define ROUNDING r9
#define MODULUS ip
#define HALF lr      /* 0x8000 */

/* Calls a macro with the word that has bit `first`, the word after that, and the bit's place in it. */
.macro at_bit first, step, operands:vararg
    .if \first < 32
        \step   W0, W1, \first, \operands
    .elseif \first < 64
        \step   W1, W2, (\first - 32), \operands
    .else
        \step   W2, none, (\first - 64), \operands
    .endif
.endm

/* A function of (r0, r1, width), whose loops end when the pointer `f` has passed the polynomial. */
.macro for_each_width name, f, prepare, turn
function \name
    push    {r4-r9, lr}
    mov     T, r2
    add     END, \f, #512
    movw    MODULUS, #3329
    movw    HALF, #0x8000
    .irp width, 12, 10, 11, 4, 5, 1
        .if \width != 1
            cmp     T, #\width
            bne     2f
        .endif
        \prepare \width
        .balign 4
1:      \turn   \width
        cmp     \f, END
        bne     1b
        pop     {r4-r9, pc}
2:
    .endr
    .ltorg
    .size \name, . - \name
.endm

/* Packing: r0 is the bytes, and r1 the polynomial.
 *
 * SMLAW gives a/q in units of 2^-26, with an error below 1.25. No value is nearer than 4.9 to a border of the
 * rounding, so `a` need not be reduced. The fractional part times q is the reduced coefficient.
 */
.macro prepare_to_pack width
    ldr     FACTOR, =((1 << 42) + 1664) / 3329
    .if \width == 12
        mov     ROUNDING, #1 << 10
    .else
        mov     ROUNDING, #1 << (25 - \width)
    .endif
.endm

/* The field is in T from bit `from` on. What follows it there is overwritten by the next field. */
.macro put_field word, next, place, width, from
    .if \place == 0
        lsr.w   \word, T, #\from
    .else
        lsr.w   T, T, #\from
        .if \place + \width > 32
            bfi     \word, T, #\place, #32 - \place
            lsr.w   \next, T, #32 - \place
        .else
            bfi     \word, T, #\place, #\width
        .endif
    .endif
.endm

.macro pack_coefficient multiply, number, width
    \multiply T, FACTOR, PAIR, ROUNDING
    .if \width == 12
        ubfx    T, T, #10, #16
        mla     T, T, MODULUS, HALF
        at_bit  (\number * 12), put_field, 12, 16
    .else
        at_bit  (\number * \width), put_field, \width, (26 - \width)
    .endif
.endm

.macro store_bytes word, next, place, count
    .if \count >= 4
        str     \word, [r0], #4
    .elseif \count == 1
        strb    \word, [r0], #1
    .elseif \count > 1
        strh    \word, [r0], #2
        .if \count == 3
            lsr.w   \word, \word, #16
            strb    \word, [r0], #1
        .endif
    .endif
.endm

.macro pack_eight width
    .irp pair, 0, 1, 2, 3
        ldr     PAIR, [r1], #4
        pack_coefficient smlawb, (2 * \pair), \width
        pack_coefficient smlawt, (2 * \pair + 1), \width
    .endr
    .irp word, 0, 1, 2
        at_bit  (32 * \word), store_bytes, (\width - 4 * \word)
    .endr
.endm

    for_each_width cb_ml_kem_fast_pack, r1, prepare_to_pack, pack_eight

/* Unpacking: r0 is the polynomial, and r1 the bytes. FACTOR decompresses into the top half of a word. */
.macro prepare_to_unpack width
    lsl     FACTOR, MODULUS, #16 - \width
.endm

.macro load_bytes word, next, place, count
    .if \count >= 4
        ldr     \word, [r1], #4
    .elseif \count == 3
        ldr     \word, [r1, #-1]
        add.w   r1, r1, #3
        lsr.w   \word, \word, #8
    .elseif \count == 2
        ldrh    \word, [r1], #2
    .elseif \count == 1
        ldrb    \word, [r1], #1
    .endif
.endm

.macro get_field word, next, place, width, field
    .if \place + \width > 32
        lsr.w   \field, \word, #\place
        bfi     \field, \next, #32 - \place, #\place + \width - 32
    .else
        ubfx    \field, \word, #\place, #\width
    .endif
.endm

.macro unpack_eight width
    .irp word, 0, 1, 2
        at_bit  (32 * \word), load_bytes, (\width - 4 * \word)
    .endr
    .irp pair, 0, 1, 2, 3
        at_bit  (2 * \pair * \width), get_field, \width, PAIR
        at_bit  ((2 * \pair + 1) * \width), get_field, \width, T
        .if \width == 12
            pkhbt   PAIR, PAIR, T, lsl #16
        .else
            mla     PAIR, PAIR, FACTOR, HALF
            mla     T, T, FACTOR, HALF
            pkhtb   PAIR, T, PAIR, asr #16
        .endif
        str     PAIR, [r0], #4
    .endr
.endm

    for_each_width cb_ml_kem_fast_unpack, r0, prepare_to_unpack, unpack_eight

#endif
