/* Keccak-f[1600] for an AVR. Section numbers are those of FIPS 202.
 *
 * A round has two passes, of about 3,450 cycles together:
 *   1,700  theta, rho and pi, a lane at a time, from the state to the frame: 200 for D, 1,000 to load, add
 *          and store, 440 for the bits that a choice of registers cannot rotate, and 60 for the pointers
 *   1,750  chi and iota, two bytes of each lane at a time, back to the state: 800 to load and store, 560 for
 *          chi, 240 for the next round's parities, and 150 for iota, the pointers and the loops
 *
 * Some lanes are held complemented, which spares chi most of its NOTs (Keccak implementation overview, 2.2).
 *
 *            first pass                          second pass
 *   r2-r17   D and a parity, taking turns        r2-r11 a row's input, r12-r21 the parities
 *   r18-r25  a lane                              r22-r23 a result, r24 the count, r25 the round
 *   r0-r1    products                            the round constant
 *   X        0 and 16                            the next parity
 *   Y, Z     the frame and the state             the same
 */
#include "common/avr_calls.inc"
#include "moves.inc"

/* The frame. The parities are in the order in which the second pass makes them. */
    .set .Lmoved, 0
    .set .Lparities, 200
    .set .Lnext_constant, 240
    .set .Lframe, 242

#define PARITY_BYTE(x, i) (.Lparities + 10 * ((i) / 2) + 2 * (x) + (i) % 2)

    .set .Lcomplemented, (1 << 1) | (1 << 2) | (1 << 8) | (1 << 12) | (1 << 17) | (1 << 20)
    .set .Lcomplemented_columns, 0
    .irp y, 0, 1, 2, 3, 4
        .set .Lcomplemented_columns, .Lcomplemented_columns ^ ((.Lcomplemented >> (5 * \y)) & 31)
    .endr

#define LANE_IS_COMPLEMENTED(lane) ((.Lcomplemented >> (lane)) & 1)
#define PARITY_IS_COMPLEMENTED(x) ((.Lcomplemented_columns >> ((x) % 5)) & 1)

/* .LatY and .LatZ are the offsets at which the pointers stand. */
.macro move_to pointer, offset
    .if (\offset) != .Lat\pointer
        advance \pointer, ((\offset) - .Lat\pointer)
        .set .Lat\pointer, \offset
    .endif
.endm

/* Brings `bytes` bytes within a displacement's reach. */
.macro reach pointer, offset, bytes
    .if ((\offset) < .Lat\pointer) || ((\offset) + \bytes > .Lat\pointer + 64)
        move_to \pointer, \offset
    .endif
.endm

.macro each_byte statement:vararg
    .set .Li, 0
    .rept 8
        \statement
        .set .Li, .Li + 1
    .endr
.endm

.macro rotate_left_once
    lsl r18
    .irp register, 19, 20, 21, 22, 23, 24, 25
        rol \register
    .endr
    adc r18, XL
.endm

.macro rotate_right bits
    mov r0, r18
    .rept \bits
        lsr r0
        .irp register, 25, 24, 23, 22, 21, 20, 19, 18
            ror \register
        .endr
    .endr
.endm

.macro load_parity first, x
    reach Y, .Lparities, 40
    each_byte ldd \first + .Li, Y + PARITY_BYTE((\x) % 5, .Li) - .LatY
.endm

/* The lane at Z + .Lin, plus D, rotated left by 4. The even bytes' products fill the registers. */
.macro load_and_rotate_by_4 d
    .irp i, 0, 2, 4, 6, 1, 3, 5, 7
        ldd r0, Z + .Lin + \i
        eor r0, \d + \i
        mul r0, XH
        .if \i % 2
            or 18 + \i, r0
            or 18 + (\i + 1) % 8, r1
        .else
            movw 18 + \i, r0
        .endif
    .endr
.endm

/* 3.2.1 to 3.2.3 for lane (x, y). */
.macro move_lane d, x, y
    .set .Lto_row, (2 * \x + 3 * \y) % 5
    find_source \y, .Lto_row
    reach Z, (8 * .Lfrom), 8
    .set .Lin, 8 * .Lfrom - .LatZ
    .if .Lbits % 8 == 4
        load_and_rotate_by_4 \d
    .else
        each_byte ldd 18 + .Li, Z + .Lin + .Li
        each_byte eor 18 + .Li, \d + .Li
        .if .Lbits % 8 < 4
            .rept .Lbits % 8
                rotate_left_once
            .endr
        .else
            rotate_right (8 - .Lbits % 8)
        .endif
    .endif
    .set .Lout, .Lmoved + 8 * (\y + 5 * .Lto_row)
    reach Y, .Lout, 8
    each_byte std Y + .Lout - .LatY + (.Li + (.Lbits + 3) / 8) % 8, 18 + .Li
.endm

/* `d` comes with the parity of column x - 1. That of column x + 1 is left in `next`. */
.macro move_column x, d, next
    load_parity \next, (\x + 1)
    .irp i, 0, 2, 4, 6
        movw 18 + \i, \next + \i
    .endr
    rotate_left_once
    each_byte eor \d + .Li, 18 + .Li
    .irp y, 0, 1, 2, 3, 4
        move_lane \d, \x, \y
    .endr
.endm

.macro input_is_complemented symbol, x, y
    find_source ((\x) % 5), \y
    .set \symbol, LANE_IS_COMPLEMENTED(.Lfrom)
    .set \symbol, \symbol ^ PARITY_IS_COMPLEMENTED(.Lcolumn + 4) ^ PARITY_IS_COMPLEMENTED(.Lcolumn + 1)
.endm

.macro on_pair operation, first, second
    \operation \first, \second
    \operation \first + 1, \second + 1
.endm

.macro complement_pair first
    com \first
    com \first + 1
.endm

/* 3.2.4. NOT a AND b is an AND if only a is held complemented, and the complement of an OR if only b is. */
.macro chi result, x, y
    input_is_complemented .Lown, \x, \y
    input_is_complemented .Lnext, (\x + 1), \y
    input_is_complemented .Lsecond, (\x + 2), \y
    .set .Lwants_or, .Lown ^ LANE_IS_COMPLEMENTED(\x + 5 * \y)
    .set .Luses_or, .Lsecond
    .set .Lcopied, 2 + 2 * ((\x + 1) % 5)
    .set .Lother, 2 + 2 * ((\x + 2) % 5)
    .if (.Lnext == .Lsecond) && (.Lwants_or != .Lsecond)
        .set .Luses_or, .Lwants_or
        .set .Lother, .Lcopied
        .set .Lcopied, 2 + 2 * ((\x + 2) % 5)
    .endif
    movw \result, .Lcopied
    .if .Lnext == .Lsecond
        complement_pair \result
    .endif
    .if .Luses_or
        on_pair or, \result, .Lother
    .else
        on_pair and, \result, .Lother
    .endif
    on_pair eor, \result, (2 + 2 * \x)
    .if .Luses_or != .Lwants_or
        complement_pair \result
    .endif
.endm

/* 3.2.5. r0 is the lowest byte, and r1 has the top bits of the odd bytes. No other bit is ever set. */
.macro iota
    eor r12, r0
    clr r0
    mov r22, r1
    andi r22, 0x80
    eor r13, r22
    lsl r1
.endm

.macro chi_row y
    reach Y, (.Lmoved + 40 * \y), 34
    reach Z, (40 * \y), 34
    .irp x, 0, 1, 2, 3, 4
        ldd 2 + 2 * \x, Y + 8 * \x
        ldd 3 + 2 * \x, Y + 8 * \x + 1
    .endr
    .irp x, 0, 1, 2, 3, 4
        .if \y
            .set .Lresult, 22
            chi .Lresult, \x, \y
            on_pair eor, (12 + 2 * \x), .Lresult
        .else
            .set .Lresult, 12 + 2 * \x
            chi .Lresult, \x, \y
            .if \x == 0
                iota
            .endif
        .endif
        std Z + 8 * \x, .Lresult
        std Z + 8 * \x + 1, .Lresult + 1
    .endr
.endm

.macro store_parities
    .irp register, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21
        st X+, \register
    .endr
.endm

/* A loop over the four pairs of bytes ends with this. It leaves the pointer 8 bytes on. */
.macro next_pair pointer
    move_to \pointer, 2
    .set .Lat\pointer, 8
.endm

/* It keeps Z. */
routine complement_lanes
    movw XL, ZL
    .set .LatX, 0
    .set .Llane, 0
    .rept 25
        .if LANE_IS_COMPLEMENTED(.Llane)
            move_to X, (8 * .Llane)
            rcall 1f
            .set .LatX, .LatX + 8
        .endif
        .set .Llane, .Llane + 1
    .endr
    ret
1:  .rept 8
        ld r0, X
        com r0
        st X+, r0
    .endr
    ret
end_of complement_lanes

exported cb_keccak_permute
    enter
    open_frame .Lframe
    movw ZL, r24
    call complement_lanes
    .set .LatY, 0
    .set .LatZ, 0
    point X, YL, .Lparities
    ldi r24, 4
1:  .irp x, 0, 1, 2, 3, 4
        ldd 12 + 2 * \x, Z + 8 * \x
        ldd 13 + 2 * \x, Z + 8 * \x + 1
    .endr
    ldi r25, 4
2:  adiw ZL, 40
    .irp x, 0, 1, 2, 3, 4
        ldd r22, Z + 8 * \x
        ldd r23, Z + 8 * \x + 1
        on_pair eor, (12 + 2 * \x), 22
    .endr
    dec r25
    brne 2b
    .set .LatZ, 160
    store_parities
    next_pair Z
    dec r24
    brne 1b
    move_to Y, .Lparities
    ldi r24, lo8(round_constants)
    ldi r25, hi8(round_constants)
    std Y + .Lnext_constant - .LatY, r24
    std Y + .Lnext_constant - .LatY + 1, r25

.Lround:
    ldi XL, 0
    ldi XH, 16
    load_parity 2, 0
    move_column 1, 2, 10
    move_column 3, 10, 2
    move_column 0, 2, 10
    move_column 2, 10, 2
    move_column 4, 2, 10

    reach Y, .Lnext_constant, 2
    movw XL, ZL
    ldd ZL, Y + .Lnext_constant - .LatY
    ldd ZH, Y + .Lnext_constant - .LatY + 1
    lpm r0, Z+
    lpm r1, Z+
    std Y + .Lnext_constant - .LatY, ZL
    std Y + .Lnext_constant - .LatY + 1, ZH
    mov r25, ZL
    movw ZL, XL
    move_to Y, .Lmoved
    move_to Z, 0
    point X, YL, (.Lparities - .Lmoved)
    ldi r24, 4
3:  .irp y, 0, 1, 2, 3, 4
        chi_row \y
    .endr
    store_parities
    next_pair Y
    next_pair Z
    dec r24
    breq 4f
    rjmp 3b
4:  move_to Y, .Lparities
    cpi r25, lo8(round_constants + 2 * 24)
    breq 5f
    rjmp .Lround

5:  move_to Z, 0
    call complement_lanes
    move_to Y, 0
    close_frame .Lframe
    leave
end_of cb_keccak_permute

.macro packed_constant c
    .byte \c & 0xff, ((\c >> 8) & 0x80) | ((\c >> 25) & 0x40) | ((\c >> 59) & 0x10)
.endm

    .section .progmem.cb_keccak_round_constants, "a", @progbits
round_constants:
    each_round_constant packed_constant
