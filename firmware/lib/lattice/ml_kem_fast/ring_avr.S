/* The ring's kernels for an AVR, with R = 2^16. Algorithm numbers are those of FIPS 203.
 *
 * q is 13 * 256 + 1, so x / 256 modulo q is (x >> 8) - 13 (x & 255): one MUL. A constant z is held as 256z
 * and 65536z modulo q, one for each byte of the other factor, so that their product needs only one such step.
 * It takes 22 cycles, and from a number with the high byte h gives one within 3,316 + 6.5 |h|.
 *
 * A butterfly takes 48 cycles, 16 of them to load and store. A pair of a product takes 171.
 */
#include "avr_pairs.inc"
#include "common/avr_calls.inc"
#include "zetas.inc"

#define ZERO r2
#define THIRTEEN r3
#define FOR_LOW 14   /* pairs: the constant for the low byte, from 0 to q - 1 */
#define FOR_HIGH 16  /* the one for the high byte, within q/2 */
#define FACTOR 18
#define PRODUCT 20
#define SCRATCH r22

/* In a transform, X is the next zeta, and Y and Z are the two sides of a butterfly. */
#define STRIDE 4     /* from Y to Z */
#define START 6      /* of the polynomial */
#define END 8
#define TURNS r10    /* of two butterflies, for each zeta */
#define COUNT r23
#define TERM 24

#define Q 3329
#define LOW_FORM(z) ((z) * 256 % Q)
#define HIGH_FORM(z) (((z) * 65536 + Q / 2) % Q - Q / 2)

.macro set_constants
    clr ZERO
    ldi SCRATCH, 13
    mov THIRTEEN, SCRATCH
.endm

.macro load_pair pair, pointer, offset=0
    ldd \pair, \pointer + \offset
    ldd \pair + 1, \pointer + \offset + 1
.endm

.macro store_pair pointer, pair
    st \pointer+, \pair
    st \pointer+, \pair + 1
.endm

/* PRODUCT = FACTOR times the constant. MULSU leaves the sign of its product in the carry. */
.macro multiply
    muls FACTOR + 1, FOR_HIGH + 1
    movw PRODUCT, r0
    mul FACTOR, FOR_LOW + 1
    on_pair add, adc, PRODUCT, 0
    mul FACTOR, FOR_LOW
    mov SCRATCH, r0
    add PRODUCT, r1
    adc PRODUCT + 1, ZERO
    mulsu FACTOR + 1, FOR_HIGH
    sbc PRODUCT + 1, ZERO
    add SCRATCH, r0
    adc PRODUCT, r1
    adc PRODUCT + 1, ZERO
    mul SCRATCH, THIRTEEN
    on_pair sub, sbc, PRODUCT, 0
.endm

/* PRODUCT less q times an estimate of the quotient, 20/256 of the high byte, is from -0.2q to 1.3q. */
.macro reduce
    ldi SCRATCH, 20
    mulsu PRODUCT + 1, SCRATCH
    adc PRODUCT + 1, ZERO
    sub PRODUCT, r1
    sbc PRODUCT + 1, ZERO
    mul r1, THIRTEEN
    sub PRODUCT + 1, r0
.endm

.macro load_zeta high
    .irp register, FOR_LOW, FOR_LOW+1, \high, \high+1
        lpm \register, Z+
    .endr
.endm

.macro forward
    load_pair FACTOR, Z
    multiply
    load_pair TERM, Y
    movw FACTOR, TERM
    on_pair add, adc, TERM, PRODUCT
    on_pair sub, sbc, FACTOR, PRODUCT
    store_pair Y, TERM
    store_pair Z, FACTOR
.endm

.macro inverse reduces
    load_pair TERM, Y
    load_pair FACTOR, Z
    movw PRODUCT, FACTOR
    on_pair add, adc, PRODUCT, TERM
    on_pair sub, sbc, FACTOR, TERM
    .if \reduces
        reduce
    .endif
    store_pair Y, PRODUCT
    multiply
    store_pair Z, PRODUCT
.endm

/* A routine for one layer. After each zeta, X moves back by `rewind` bytes. */
.macro layer name, rewind, butterfly:vararg
routine \name
    movw YL, START
1:  movw ZL, XL
    load_zeta FOR_HIGH
    movw XL, ZL
    .if \rewind
        sbiw XL, \rewind
    .endif
    movw ZL, YL
    on_pair add, adc, 30, STRIDE
    mov COUNT, TURNS
2:  \butterfly
    \butterfly
    dec COUNT
    breq 3f
    rjmp 2b
3:  movw YL, ZL
    on_pair cp, cpc, 28, END
    breq 4f
    rjmp 1b
4:  ret
end_of \name
.endm

    layer forward_layer, 0, forward
    layer inverse_layer, 8, inverse 0
    layer reducing_inverse_layer, 8, inverse 1

.macro begin_transform distance, first_zeta
    set_constants
    movw START, r24
    subi r25, -2
    movw END, r24
    ldi r24, lo8(2 * \distance)
    ldi r25, hi8(2 * \distance)
    movw STRIDE, r24
    ldi r24, \distance / 2
    mov TURNS, r24
    ldi XL, lo8(zetas + 4 * \first_zeta)
    ldi XH, hi8(zetas + 4 * \first_zeta)
.endm

/* Algorithm 9. Seven layers take q to at most 29,100. */
exported cb_ml_kem_fast_ntt
    enter
    begin_transform 128, 1
1:  call forward_layer
    lsr STRIDE + 1
    ror STRIDE
    lsr TURNS
    brne 1b
    leave
end_of cb_ml_kem_fast_ntt

.macro scale_by z
    ldi r20, lo8(LOW_FORM(\z))
    ldi r21, hi8(LOW_FORM(\z))
    movw FOR_LOW, r20
    ldi FOR_HIGH, lo8(HIGH_FORM(\z))
    ldi FOR_HIGH + 1, hi8(HIGH_FORM(\z))
    call scale
.endm

/* The polynomial at Z times the constant. */
routine scale
    clr COUNT
1:  load_pair FACTOR, Z
    multiply
    store_pair Z, PRODUCT
    dec COUNT
    brne 1b
    ret
end_of scale

/* Algorithm 10. Its factor comes first, and takes four products from 27,900 to at most 4,025. Three layers
 * take that to 32,200, so the third reduces its sums, and so does the fifth.
 */
exported cb_ml_kem_fast_inverse_ntt
    enter
    begin_transform 2, 127
    movw ZL, START
    scale_by (65536 / 128)
    .irp name, inverse, inverse, reducing_inverse, inverse, reducing_inverse, inverse, inverse
        call \name\()_layer
        on_pair add, adc, STRIDE, STRIDE
        lsl TURNS
    .endr
    leave
end_of cb_ml_kem_fast_inverse_ntt

exported cb_ml_kem_fast_rescale
    enter
    set_constants
    movw ZL, r24
    scale_by (65536 % Q)
    leave
end_of cb_ml_kem_fast_rescale

/* In a product, X is the sum, Y the secret factor, Z the known one, and r24:r25 the next zeta. */
#define EVEN 4        /* sums of 32 bits */
#define ODD 8
#define GAMMA_HIGH 12 /* FOR_HIGH, whose registers hold a coefficient in between */

/* Of signed pairs in r16 to r23. */
.macro product sum, a, b, accumulates
    muls \a + 1, \b + 1
    .if \accumulates
        on_pair add, adc, (\sum + 2), 0
        mul \a, \b
        on_pair add, adc, \sum, 0
        adc \sum + 2, ZERO
        adc \sum + 3, ZERO
    .else
        movw \sum + 2, r0
        mul \a, \b
        movw \sum, r0
    .endif
    cross_product \sum, \a, \b
    cross_product \sum, \b, \a
.endm

.macro cross_product sum, a, b
    mulsu \a + 1, \b
    sbc \sum + 3, ZERO
    on_pair add, adc, (\sum + 1), 0
    adc \sum + 3, ZERO
.endm

/* The coefficient at X += sum / R. */
.macro reduce_and_add sum
    mul \sum, THIRTEEN
    on_pair sub, sbc, (\sum + 1), 0
    sbc \sum + 3, ZERO
    mul \sum + 1, THIRTEEN
    on_pair sub, sbc, (\sum + 2), 0
    ld r0, X
    add r0, \sum + 2
    st X+, r0
    ld r0, X
    adc r0, \sum + 3
    st X+, r0
.endm

/* Algorithm 12. The gammas of two pairs are a zeta and its negative. */
.macro multiply_add_pair offset
    movw FOR_HIGH, GAMMA_HIGH
    load_pair FACTOR, Y, (\offset + 2)
    multiply
    .if \offset
        com PRODUCT + 1
        neg PRODUCT
        sbci PRODUCT + 1, -1
    .endif
    load_pair 22, Z, (\offset + 2)
    product EVEN, PRODUCT, 22, 0
    load_pair 16, Y, \offset
    product ODD, 16, 22, 0
    load_pair 22, Z, \offset
    product EVEN, 16, 22, 1
    product ODD, FACTOR, 22, 1
    reduce_and_add EVEN
    reduce_and_add ODD
.endm

exported cb_ml_kem_fast_multiply_add
    enter
    movw XL, r24
    movw YL, r22
    set_constants
    ldi r24, lo8(zetas + 4 * 64)
    ldi r25, hi8(zetas + 4 * 64)
1:  movw ZL, r24
    load_zeta GAMMA_HIGH
    movw r24, ZL
    movw ZL, r20
    multiply_add_pair 0
    multiply_add_pair 4
    adiw YL, 8
    adiw ZL, 8
    movw r20, ZL
    cpi r24, lo8(zetas + 4 * 128)
    breq 2f
    rjmp 1b
2:  leave
end_of cb_ml_kem_fast_multiply_add

.macro table_entry z
    .word LOW_FORM(\z), HIGH_FORM(\z)
.endm

    .section .progmem.cb_ml_kem_fast_zetas, "a", @progbits
zetas:
    each_zeta table_entry
