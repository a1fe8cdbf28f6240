/* The kernels between bytes and coefficients, for an AVR. X walks the bytes, and Z the coefficients.
 *
 * Cycles for a coefficient: 20 to accept, about 25 for noise, 76 to pack and 56 to unpack. MUL shifts by
 * any distance, so one loop serves every width. Only the width decides its branches.
 */
#include "avr_pairs.inc"
#include "common/avr_calls.inc"

#define Q 3329

/* r25 is the high byte of q. */
.macro accept_if_reduced pair
    cpi \pair, lo8(Q)
    cpc \pair + 1, r25
    brsh .Lrejected\@
    st Z+, \pair
    st Z+, \pair + 1
.Lrejected\@:
.endm

exported cb_ml_kem_fast_accept
    movw ZL, r24
    movw XL, r20
    ldi r24, 168 / 3
    ldi r25, hi8(Q)
1:  ld r18, X+
    ld r19, X+
    ld r21, X+
    mov r20, r19
    andi r19, 15
    accept_if_reduced 18
    swap r20
    swap r21
    andi r20, 15
    eor r20, r21
    andi r21, 15
    eor r20, r21
    accept_if_reduced 20
    on_pair cp, cpc, 30, 22
    brsh 2f
    dec r24
    brne 1b
2:  movw r24, ZL
    ret
end_of cb_ml_kem_fast_accept

/* r18 has the .Lbits_left bits of a byte that are not used yet. */
.macro count_bits operation, count
    .rept \count
        .if .Lbits_left == 0
            ld r18, X+
            .set .Lbits_left, 8
        .endif
        lsr r18
        \operation r20, r1
        .set .Lbits_left, .Lbits_left - 1
    .endr
.endm

/* A turn takes a whole number of bytes. */
.macro noise_loop eta, coefficients
    ldi r24, 256 / \coefficients
    .set .Lbits_left, 0
1:  .rept \coefficients
        clr r20
        count_bits adc, \eta
        count_bits sbc, \eta
        mov r21, r20
        lsl r21
        sbc r21, r21
        ld r22, Z
        ldd r23, Z + 1
        on_pair add, adc, 22, 20
        st Z+, r22
        st Z+, r23
    .endr
    dec r24
    breq 2f
    rjmp 1b
2:  ret
.endm

exported cb_ml_kem_fast_add_noise
    movw ZL, r24
    movw XL, r22
    cpi r20, 2
    brne 3f
    noise_loop 2, 2
3:  noise_loop 3, 4
end_of cb_ml_kem_fast_add_noise

/* Packing and unpacking. The T flag is set if the width is above 8. */
#define ZERO r2
#define COUNT r3
#define SHIFT r4       /* 2 to the power of the bits that are left over in a byte */
#define STEP r5        /* what a coefficient multiplies that by, modulo 255 */
#define POOL r6        /* pack: those bits. unpack: the oldest of the last three bytes */
#define NEWER r7
#define NEWEST r8
#define SCRATCH r9
#define RECIPROCAL 10  /* pack: 2^40 / q, rounded up, in four bytes */
#define MASK 14        /* pairs */
#define SCALE 16
#define VALUE 18
#define FRACTION 24    /* in units of 2^-16 */

/* VALUE = FRACTION * SCALE, rounded. */
.macro scale_fraction
    mul FRACTION + 1, SCALE + 1
    movw VALUE, r0
    mul FRACTION, SCALE
    mov SCRATCH, r1
    .irp byte, 0, 1
        mul FRACTION + \byte, SCALE + 1 - \byte
        add SCRATCH, r0
        adc VALUE, r1
        adc VALUE + 1, ZERO
    .endr
    lsl SCRATCH
    adc VALUE, ZERO
    adc VALUE + 1, ZERO
.endm

/* SCALE = 2 to the power of r21, which is from 1 to 15. Then STEP is that modulo 255. */
.macro begin_coding
    clr ZERO
    clr COUNT
    clr POOL
    clr SHIFT
    inc SHIFT
    bst r20, 3
    ldi SCALE, 1
    ldi SCALE + 1, 0
1:  on_pair add, adc, SCALE, SCALE
    dec r21
    brne 1b
    mov STEP, SCALE
    or STEP, SCALE + 1
.endm

.macro load_constant pair, value
    ldi r24, lo8(\value)
    ldi r25, hi8(\value)
    movw \pair, r24
.endm

/* FRACTION = the fractional part of VALUE / q, for VALUE within 9.5q. The error is below 250 / 2^32, and not
 * negative for a multiple of q. No value is nearer than 315 / 2^32 to a border of the rounding.
 */
.macro divide_by_q
    subi VALUE, lo8(-10 * Q)
    sbci VALUE + 1, hi8(-10 * Q)
    mul VALUE, RECIPROCAL + 1
    movw FRACTION - 2, r0
    mul VALUE, RECIPROCAL + 3
    movw FRACTION, r0
    mul VALUE + 1, RECIPROCAL
    on_pair add, adc, (FRACTION - 2), 0
    adc FRACTION, ZERO
    adc FRACTION + 1, ZERO
    .irp byte, 0, 1
        mul VALUE + \byte, RECIPROCAL + 2 - \byte
        on_pair add, adc, (FRACTION - 1), 0
        adc FRACTION + 1, ZERO
    .endr
    mul VALUE + 1, RECIPROCAL + 2
    on_pair add, adc, FRACTION, 0
    mul VALUE + 1, RECIPROCAL + 3
    add FRACTION + 1, r0
.endm

/* The fraction times 2^width is the compressed coefficient, and times q the reduced one. */
exported cb_ml_kem_fast_pack
    enter
    movw XL, r24
    movw ZL, r22
    mov r21, r20
    begin_coding
    movw r24, SCALE
    sbiw r24, 1
    movw MASK, r24
    .set .Lreciprocal, (1 << 40) / Q + 1
    load_constant RECIPROCAL, .Lreciprocal
    load_constant (RECIPROCAL + 2), (.Lreciprocal >> 16)
    cpi r20, 12
    brne 2f
    load_constant SCALE, Q
2:  ld VALUE, Z+
    ld VALUE + 1, Z+
    divide_by_q
    scale_fraction
    on_pair and, and, VALUE, MASK
    mul VALUE, SHIFT
    or POOL, r0
    mov NEWER, r1
    brtc 3f
    st X+, POOL
    mul VALUE + 1, SHIFT
    mov POOL, NEWER
    or POOL, r0
    mov NEWER, r1
3:  mul SHIFT, STEP
    mov SHIFT, r0
    tst r0
    brne 4f
    mov SHIFT, r1
    st X+, POOL
    mov POOL, NEWER
4:  dec COUNT
    breq 5f
    rjmp 2b
5:  leave
end_of cb_ml_kem_fast_pack

.macro take_byte
    mov POOL, NEWER
    mov NEWER, NEWEST
    ld NEWEST, X+
.endm

/* A field at the top of a pair is a fraction. Times q it is decompressed, and times 2^12 it is as it was. */
exported cb_ml_kem_fast_unpack
    enter
    movw ZL, r24
    movw XL, r22
    ldi r21, 16
    sub r21, r20
    begin_coding
    clr NEWER
    clr NEWEST
    clr MASK
    clr MASK + 1
    on_pair sub, sbc, MASK, SCALE
    load_constant SCALE, Q
    cpi r20, 12
    brne 2f
    load_constant SCALE, 4096
2:  brtc 3f
    take_byte
3:  mul SHIFT, STEP
    mov SHIFT, r1
    tst r1
    brne 4f
    mov SHIFT, r0
    take_byte
4:  mul NEWER, SHIFT
    movw FRACTION, r0
    mul NEWEST, SHIFT
    or FRACTION + 1, r0
    mul POOL, SHIFT
    or FRACTION, r1
    on_pair and, and, FRACTION, MASK
    scale_fraction
    st Z+, VALUE
    st Z+, VALUE + 1
    dec COUNT
    brne 2b
    leave
end_of cb_ml_kem_fast_unpack
