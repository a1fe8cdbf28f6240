/* GHASH by a table of nibbles, for an AVR. The first bit of a block is x^0, so a shift to the right
 * multiplies by x, and a byte's high nibble is its low-order one.
 *
 * The product is high + x^4 low, where each part takes one nibble of every byte, by Horner's rule in x^8.
 * That multiplication is only the choice of each XOR's register, so no step shifts the sum.
 *
 * Registers
 *   r2-r17    the sum, first byte first
 *   r18, r19  2 and 128
 *   r20       a count
 *   r21       scratch
 *   r22:r23   the table
 *   X         the block
 *   Z         an entry of the table
 *   T         set while it takes the low nibbles
 *
 * Cycles of each of the 32 steps: 72
 *   the entry's address   8
 *   the entry             16 x 3 = 48
 *   reduction             13
 *   loop                  3
 */
#include "common/avr_blocks.inc"

#define SUM 2

/* Multiplies the sum by x. It changes r21. */
.macro times_x
    lsr SUM
    .irp byte, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
        ror \byte
    .endr
    sbc r21, r21
    andi r21, 0xe1
    eor SUM, r21
.endm

/* Each power of x, from the key itself at nibble 8 to x^3 at nibble 1, doubles the entries that are known.
 * r18 is the offset of the power's own entry, and r19 that of a known one.
 */
exported cb_ghash_table_setup
    push_range 2, 17
    movw XL, r22
    read_range 2, 17, X
    movw XL, r24
    .rept 16
        st X+, r1
    .endr
    ldi r18, 128
    clr r19
1:  movw XL, r24
    add XL, r19
    adc XH, r1
    movw ZL, XL
    add ZL, r18
    adc ZH, r1
    .irp byte, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
        ld r0, X+
        eor r0, \byte
        st Z+, r0
    .endr
    add r19, r18
    add r19, r18
    brne 1b
    times_x
    lsr r18
    sbrs r18, 3
    rjmp 1b
    pop_range 2, 17
    ret
end_of cb_ghash_table_setup

/* One part of the product. It leaves X where it was. */
routine ghash_part
    clr SUM
    clr SUM + 1
    .irp pair, 4, 6, 8, 10, 12, 14, 16
        movw \pair, SUM
    .endr
    adiw XL, 16
    ldi r20, 16
1:  ld ZL, -X
    brtc 2f
    swap ZL
2:  andi ZL, 0xf0
    ldi ZH, 0
    add ZL, r22
    adc ZH, r23
    mov r21, SUM + 15
    .irp i, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1
        ldd SUM + \i, Z + \i
        eor SUM + \i, SUM + \i - 1
    .endr
    ld SUM, Z
    /* The byte that fell off the end returns as 1 + x + x^2 + x^7 times itself. */
    eor SUM, r21
    mul r21, r19
    eor SUM, r1
    eor SUM + 1, r0
    lsr r1
    ror r0
    eor SUM, r1
    eor SUM + 1, r0
    mul r21, r18
    eor SUM, r1
    eor SUM + 1, r0
    dec r20
    brne 1b
    ret
end_of ghash_part

exported cb_ghash_table_multiply
    push_range 2, 17
    movw XL, r24
    ldi r18, 2
    ldi r19, 128
    set
    call ghash_part
    ldi r20, 4
1:  times_x
    dec r20
    brne 1b
    .irp byte, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
        push \byte
    .endr
    clt
    call ghash_part
    .irp byte, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
        pop r0
        eor r0, \byte
        st X+, r0
    .endr
    pop_range 2, 17
    clr r1
    ret
end_of cb_ghash_table_multiply
