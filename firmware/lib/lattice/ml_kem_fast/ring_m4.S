/* The ring's kernels for a Cortex-M4, on words of two coefficients. fractions.h explains the multiplication.
 *
 * A word times a constant takes 5 cycles, and a butterfly on two words 7. The 448 butterflies of a transform
 * take 3,136 cycles, and its three passes over the memory about 1,500. The inverse spends 640 more on
 * reductions and its factor. A pair of a product takes 16.
 */
#ifdef __ARM_FEATURE_DSP

#include "common/arm.inc"
#include "fractions.h"
#include "zetas.inc"

#define F r0
#define MODULUS r1
#define HALF r2     /* 0x8000, which rounds */
#define T r3
#define W0 r4       /* words of the polynomial */
#define W1 r5
#define W2 r6
#define W3 r7
#define OUTER lr    /* the fraction of a zeta */

/* A pass of three layers: */
#define W4 r8
#define W5 r9
#define W6 r10
#define W7 r11
#define END ip

/* A pass of two layers: */
#define INNER0 r8   /* the fractions for the shorter distance */
#define INNER1 r9
#define TABLE r10
#define PLACE r11   /* of OUTER in the table, in bytes */
#define ONE ip      /* the fraction that only reduces */

/* Instructions in loops are all 32 bits wide and aligned, so that fetching them costs nothing. */

.macro constant register, value
    movw    \register, #(\value) & 0xffff
    movt    \register, #((\value) >> 16) & 0xffff
.endm

.macro fraction register, z
    .set .Lfraction, CB_ML_KEM_FRACTION(\z)
    constant \register, .Lfraction
.endm

.macro note_if_wanted z
    .if .Lnumber == .Lwanted
        .set .Lzeta, \z
    .endif
.endm

/* OUTER = the fraction of a zeta times a factor. */
.macro zeta number, factor=1
    .set .Lwanted, \number
    each_zeta note_if_wanted
    fraction OUTER, (.Lzeta * \factor % 3329)
.endm

.macro set_constants
    movw    MODULUS, #3329
    movw    HALF, #0x8000
.endm

/* `result` may be `word` or `spare`. Both are spoiled. */
.macro multiply result, word, by, spare
    smulwb  \spare, \by, \word
    smulwt  \word, \by, \word
    smlabb  \spare, \spare, MODULUS, HALF
    smlabb  \word, \word, MODULUS, HALF
    pkhtb   \result, \word, \spare, asr #16
.endm

.macro forward a, b, by
    multiply T, \b, \by, T
    usub16  \b, \a, T
    uadd16  \a, \a, T
.endm

.macro inverse a, b, by
    usub16  T, \b, \a
    uadd16  \a, \a, \b
    multiply \b, T, \by, \b
.endm

.macro load stride, words:vararg
    .set .Loffset, 0
    .irp word, \words
        ldr.w   \word, [F, #.Loffset]
        .set .Loffset, .Loffset + \stride
    .endr
.endm

/* Then F moves on by `step`. */
.macro store stride, step, first, words:vararg
    .set .Loffset, \stride
    .irp word, \words
        str.w   \word, [F, #.Loffset]
        .set .Loffset, .Loffset + \stride
    .endr
    str     \first, [F], #\step
.endm

.macro forward_two_layers
    forward W0, W2, OUTER
    forward W1, W3, OUTER
    forward W0, W1, INNER0
    forward W2, W3, INNER1
.endm

/* From words within 2q, it leaves them within q. */
.macro inverse_two_layers
    inverse W0, W1, INNER1
    inverse W2, W3, INNER0
    inverse W0, W2, OUTER
    inverse W1, W3, OUTER
    multiply W0, W0, ONE, T
.endm

/* A block has 4 * `columns` words, and the zetas from number `first` to before `end` each begin one. */
.macro two_layers butterflies, columns, first, end
    .set .Lstep, (\end - \first) * \columns / 8
    mov.w   PLACE, #4 * \first
    .balign 4
1:  add.w   T, TABLE, PLACE, lsl #1
    ldr.w   OUTER, [TABLE, PLACE]
    ldr.w   INNER0, [T]
    ldr.w   INNER1, [T, #4]
    .rept \columns - 1
        load    (4 * \columns), W0, W1, W2, W3
        \butterflies
        store   (4 * \columns), 4, W0, W1, W2, W3
    .endr
    load    (4 * \columns), W0, W1, W2, W3
    \butterflies
    store   (4 * \columns), (12 * \columns + 4), W0, W1, W2, W3
    add.w   PLACE, PLACE, #.Lstep
    cmp.w   PLACE, #4 * \end
    bne     1b
    sub     F, F, #512
.endm

/* FIPS 203, algorithm 9. Each layer adds at most q/2. */
function cb_ml_kem_fast_ntt
    push    {r4-r11, lr}
    set_constants
    add     END, F, #64
    .balign 4
2:  load    64, W0, W1, W2, W3, W4, W5, W6, W7
    zeta    1
    forward W0, W4, OUTER
    forward W1, W5, OUTER
    forward W2, W6, OUTER
    forward W3, W7, OUTER
    zeta    2
    forward W0, W2, OUTER
    forward W1, W3, OUTER
    zeta    3
    forward W4, W6, OUTER
    forward W5, W7, OUTER
    zeta    4
    forward W0, W1, OUTER
    zeta    5
    forward W2, W3, OUTER
    zeta    6
    forward W4, W5, OUTER
    zeta    7
    forward W6, W7, OUTER
    store   64, 4, W0, W1, W2, W3, W4, W5, W6, W7
    cmp     F, END
    bne     2b
    sub     F, F, #64
    ldr     TABLE, =fractions
    two_layers forward_two_layers, 4, 8, 16
    two_layers forward_two_layers, 1, 32, 64
    pop     {r4-r11, pc}
    .ltorg
    .size cb_ml_kem_fast_ntt, . - cb_ml_kem_fast_ntt

/* Algorithm 10. */
function cb_ml_kem_fast_inverse_ntt
    push    {r4-r11, lr}
    set_constants
    ldr     TABLE, =fractions
    fraction ONE, 1
    two_layers inverse_two_layers, 1, 63, 31
    two_layers inverse_two_layers, 4, 15, 7
    add     END, F, #64
    .balign 4
2:  load    64, W0, W1, W2, W3, W4, W5, W6, W7
    zeta    7
    inverse W0, W1, OUTER
    zeta    6
    inverse W2, W3, OUTER
    zeta    5
    inverse W4, W5, OUTER
    zeta    4
    inverse W6, W7, OUTER
    zeta    3
    inverse W0, W2, OUTER
    inverse W1, W3, OUTER
    zeta    2
    inverse W4, W6, OUTER
    inverse W5, W7, OUTER
    zeta    1, CB_ML_KEM_R_OVER_128
    inverse W0, W4, OUTER
    inverse W1, W5, OUTER
    inverse W2, W6, OUTER
    inverse W3, W7, OUTER
    fraction OUTER, CB_ML_KEM_R_OVER_128
    .irp word, W0, W1, W2, W3
        multiply \word, \word, OUTER, T
    .endr
    store   64, 4, W0, W1, W2, W3, W4, W5, W6, W7
    cmp     F, END
    bne     2b
    pop     {r4-r11, pc}
    .ltorg
    .size cb_ml_kem_fast_inverse_ntt, . - cb_ml_kem_fast_inverse_ntt

function cb_ml_kem_fast_rescale
    push    {r4-r11, lr}
    set_constants
    fraction OUTER, CB_ML_KEM_R
    add     END, F, #512
    .balign 4
1:  load    4, W0, W1, W2, W3
    .irp word, W0, W1, W2, W3
        multiply \word, \word, OUTER, T
    .endr
    store   4, 16, W0, W1, W2, W3
    cmp     F, END
    bne     1b
    pop     {r4-r11, pc}
    .size cb_ml_kem_fast_rescale, . - cb_ml_kem_fast_rescale

/* A product. W0, W1 and W2 are pairs of the secret factor, the known factor and the sum. */
#define SECRET r8
#define KNOWN r9
#define INVERSE r11 /* of q */

/* Algorithm 12, into T. The gammas of two pairs are a zeta and its negative. The pair before is stored right
 * after the loads, where a store is free.
 */
.macro multiply_add_pair number
    .if \number % 2 == 0
        ldr     OUTER, [TABLE], #4
    .endif
    ldr     W0, [SECRET], #4
    ldr     W1, [KNOWN], #4
    ldr.w   W2, [F, #4 * \number]
    .if \number
        str.w   T, [F, #4 * \number - 4]
    .endif
    smulwt  T, OUTER, W1
    smlabb  T, T, MODULUS, HALF
    pkhbt   T, W1, T
    .if \number % 2
        smusd   T, W0, T
    .else
        smuad   T, W0, T
    .endif
    smuadx  W0, W0, W1
    mul     T, T, INVERSE
    mul     W0, W0, INVERSE
    smlatb  T, T, MODULUS, HALF
    smlatb  W0, W0, MODULUS, HALF
    pkhtb   T, W0, T, asr #16
    uadd16  T, T, W2
.endm

function cb_ml_kem_fast_multiply_add
    push    {r4-r11, lr}
    mov     SECRET, r1
    mov     KNOWN, r2
    set_constants
    constant INVERSE, CB_ML_KEM_INVERSE_OF_Q
    ldr     TABLE, =fractions + 4 * 64
    add     END, F, #512
    .balign 4
1:  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        multiply_add_pair \number
    .endr
    str.w   T, [F, #28]
    adds    F, #32
    cmp     F, END
    bne     1b
    pop     {r4-r11, pc}
    .ltorg
    .size cb_ml_kem_fast_multiply_add, . - cb_ml_kem_fast_multiply_add

.macro table_entry z
    .word CB_ML_KEM_FRACTION(\z)
.endm

    .section .rodata.cb_ml_kem_fractions, "a", %progbits
    .balign 4
fractions:
    each_zeta table_entry

#endif
