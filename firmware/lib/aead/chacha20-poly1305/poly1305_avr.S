/* Poly1305's block for an AVR with MUL: sum = (sum + block + 2^128) * r, modulo 2^130 - 5.
 *
 * The product is made column by column in two strips, each with half of the sum in registers. The bytes of r
 * pass through a window, so that a strip loads each of them once.
 *
 * Registers
 *   r2-r10  the strip's bytes of the sum     r11-r19  the window     r20-r22  three bytes of a column
 *   r23  zero     r24  the carry between the strips     X  the block     Y  the product     Z  the state
 *
 * Cycles of a block
 *   272 products of 5, their loads and stores 290, adding the block 85, the reduction 225, the call 105.
 */
#include "common/avr_calls.inc"

/* cb_poly1305 */
#define SUM 0
#define R 18

#define STRIP 2
#define WINDOW(j) (11 + (j) % 9)
#define COLUMN(c) (20 + (c) % 3)
#define ZERO r23
#define CARRY r24
#define HIGH 2
#define PRODUCT_BYTES 32

#define EIGHT 0, 1, 2, 3, 4, 5, 6, 7
#define SIXTEEN EIGHT, 8, 9, 10, 11, 12, 13, 14, 15

/* Adds eight bytes of the block, and the carry flag, to those of the sum. */
.macro load_strip first
    .irp i, EIGHT
        ldd STRIP + \i, Z + SUM + \first + \i
        ld r0, X+
        adc STRIP + \i, r0
    .endr
.endm

/* Multiplies r by `bytes` bytes that begin at byte `first` of the sum. The columns below `filled` already
 * have a byte of the product.
 */
.macro multiply_strip first, bytes, filled
    clr COLUMN(0)
    clr COLUMN(1)
    .set .Lc, 0
    .rept \bytes + 15
        .if .Lc < 16
            ldd WINDOW(.Lc), Z + R + .Lc
        .endif
        clr COLUMN(.Lc + 2)
        .if \first + .Lc < \filled /* The column's second byte has only a few carries yet. */
            ldd r0, Y + \first + .Lc
            add COLUMN(.Lc), r0
            adc COLUMN(.Lc + 1), ZERO
        .endif
        .irp i, EIGHT, 8
            .if \i < \bytes && .Lc >= \i && .Lc < \i + 16
                mul STRIP + \i, WINDOW(.Lc - \i)
                add COLUMN(.Lc), r0
                adc COLUMN(.Lc + 1), r1
                adc COLUMN(.Lc + 2), ZERO
            .endif
        .endr
        std Y + \first + .Lc, COLUMN(.Lc)
        .set .Lc, .Lc + 1
    .endr
.endm

/* The sum's 16 bytes = those at `from` + r2-r17. What carries out goes to CARRY. */
.macro add_high from
    clc
    .irp i, SIXTEEN
        ldd r0, \from + \i
        adc r0, HIGH + \i
        std Z + SUM + \i, r0
    .endr
    adc CARRY, ZERO
.endm

exported cb_poly1305_block
    enter
    movw ZL, r24
    movw XL, r22
    open_frame PRODUCT_BYTES
    sub ZERO, ZERO
    load_strip 0
    rol CARRY
    multiply_strip 0, 8, 0
    std Y + 23, COLUMN(23)
    lsr CARRY
    load_strip 8
    ldd STRIP + 8, Z + SUM + 16
    adc STRIP + 8, ZERO
    inc STRIP + 8
    multiply_strip 8, 9, 24 /* The sum is below 2^131 and r below 2^124, so nothing is left over. */

    /* What lies above 2^130 counts five times: four times where it stands, and once two bits lower. */
    .irp i, SIXTEEN
        ldd HIGH + \i, Y + 16 + \i
    .endr
    ldi CARRY, 3
    and CARRY, HIGH
    eor HIGH, CARRY
    add_high Y
    .rept 2
        clc
        .irp i, SIXTEEN
            ror HIGH + 15 - \i
        .endr
    .endr
    add_high Z+SUM
    std Z + SUM + 16, CARRY
    close_frame PRODUCT_BYTES
    leave
end_of cb_poly1305_block
