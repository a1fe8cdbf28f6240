/* SHA-512's compression function for speed, four rounds to a pass.
 *
 * The stack holds a to d and e to h as two rings of four words, and above them a ring of 16 schedule words,
 * which runs downwards. A round writes only its new a and e there. A rotation by whole bytes is only a choice
 * of registers, and each further bit costs 9 cycles.
 *
 * Registers
 *   r2-r9  a, e or an old schedule word     r10-r17  a sigma function     r18-r25  the round's sum
 *   X  a schedule word     Y  the rings     Z  the next constant, which also counts the rounds
 *   r0  scratch            r1  zero
 *
 * Cycles of a round
 *   Constant and h 56, Ch 80, Sigma1 66, the new e 40, Maj 88, Sigma0 75, the new a 16: 421.
 *   Fetching a word of the block takes 35, and making each of the 64 further words about 260.
 */
#include "common/avr_calls.inc"

#define WORD 2
#define SIGMA 10
#define SUM 18
#define RINGS 64
#define CONSTANTS cb_sha_512_constants
/* Where the working variable `n` is, counting from a, in a round that is `round` modulo 4. */
#define PLACE(n, round) (8 * (((n) & 4) + (((n) - (round)) & 3)))
#define BYTE(word, i) ((word) + ((i) & 7))
#define EACH_BYTE .irp i, 0, 1, 2, 3, 4, 5, 6, 7

/* Adds byte `i` of a number to that of another. */
.macro add_byte i, to, from
    .if \i
        adc \to, \from
    .else
        add \to, \from
    .endif
.endm

.macro copy_word to, from
    .irp i, 0, 2, 4, 6
        movw \to + \i, \from + \i
    .endr
.endm

/* Each word counts as rotated right by its number of bytes. */
.macro xor_turned to, to_bytes, from, from_bytes, count=8
    EACH_BYTE
        .if \i < \count
            eor BYTE(\to, \i + \to_bytes), BYTE(\from, \i + \from_bytes)
        .endif
    .endr
.endm

.macro add_sigma bytes
    EACH_BYTE
        add_byte \i, (SUM + \i), BYTE(SIGMA, \i + \bytes)
    .endr
.endm

.macro rotate_right word, bits
    mov r0, \word
    .rept \bits
        lsr r0
        .irp i, 7, 6, 5, 4, 3, 2, 1, 0
            ror \word + \i
        .endr
    .endr
.endm

.macro shift_left word
    lsl \word
    .irp i, 1, 2, 3, 4, 5, 6, 7
        rol \word + \i
    .endr
.endm

.macro rotate_left word, bits
    .rept \bits
        shift_left \word
        adc \word, r1
    .endr
.endm

/* Adds three rotations of WORD, which it uses up. Two lie `far` and `near` above a whole number of bytes,
 * and share their last steps. The third lies below one.
 */
.macro add_big_sigma far, near, below
    copy_word SIGMA, WORD
    rotate_right SIGMA, (\far % 8 - \near % 8)
    xor_turned SIGMA, (\far / 8), WORD, (\near / 8)
    rotate_right SIGMA, (\near % 8)
    rotate_left WORD, (8 - \below % 8)
    xor_turned SIGMA, (\far / 8), WORD, (\below / 8 + 1)
    add_sigma (\far / 8)
.endm

/* X = schedule word t - back. */
.macro find_word back
    ldi XL, lo8(CONSTANTS + 120 + 8 * \back)
    sub XL, ZL
    andi XL, 120
    subi XL, -RINGS
    add XL, YL
    mov XH, YH
    adc XH, r1
.endm

.macro fetch_word word, back
    find_word \back
    EACH_BYTE
        ld \word + \i, X+
    .endr
.endm

.macro add_schedule_word back
    find_word \back
    EACH_BYTE
        ld r0, X+
        add_byte \i, (SUM + \i), r0
    .endr
.endm

.macro compare_with_round t
    ldi XL, hi8(CONSTANTS + 8 * \t)
    cpi ZL, lo8(CONSTANTS + 8 * \t)
    cpc ZH, XL
.endm

.macro one_round round
    rcall .Lschedule_word
    EACH_BYTE
        lpm r0, Z+
        add_byte \i, (SUM + \i), r0
    .endr
    EACH_BYTE
        ldd r0, Y + PLACE(7, \round) + \i
        add_byte \i, (SUM + \i), r0
    .endr
    EACH_BYTE /* Ch is g ^ (e & (f ^ g)). */
        ldd WORD + \i, Y + PLACE(4, \round) + \i
        ldd r0, Y + PLACE(5, \round) + \i
        ldd SIGMA, Y + PLACE(6, \round) + \i
        eor r0, SIGMA
        and r0, WORD + \i
        eor r0, SIGMA
        add_byte \i, (SUM + \i), r0
    .endr
    add_big_sigma 18, 41, 14
    EACH_BYTE
        ldd r0, Y + PLACE(3, \round) + \i
        add_byte \i, r0, (SUM + \i)
        std Y + PLACE(7, \round) + \i, r0
    .endr
    EACH_BYTE /* Maj is a ^ ((a ^ b) & (a ^ c)). */
        ldd WORD + \i, Y + PLACE(0, \round) + \i
        ldd r0, Y + PLACE(1, \round) + \i
        ldd SIGMA, Y + PLACE(2, \round) + \i
        eor r0, WORD + \i
        eor SIGMA, WORD + \i
        and r0, SIGMA
        eor r0, WORD + \i
        add_byte \i, (SUM + \i), r0
    .endr
    add_big_sigma 28, 34, 39
    EACH_BYTE
        std Y + PLACE(3, \round) + \i, SUM + \i
    .endr
.endm

exported cb_sha_512_compress
    enter
    push_range 24, 25
    movw ZL, r22
    ldi r18, 16
1:  .rept 8
        ld r0, Z+
        push r0
    .endr
    dec r18
    brne 1b
    open_frame RINGS
    movw XL, r24
    movw ZL, YL
    ldi r18, 8
2:  copy_bytes 8
    dec r18
    brne 2b
    ldi ZL, lo8(CONSTANTS)
    ldi ZH, hi8(CONSTANTS)

3:  .irp round, 0, 1, 2, 3
        one_round \round
    .endr
    compare_with_round 80
    breq 4f
    rjmp 3b

    /* The pointer to the state lies above the schedule. */
4:  point X, YL, (RINGS + 128)
    ld ZH, X+
    ld ZL, X
    ldi r18, 8
5:  EACH_BYTE
        ld r0, Y+
        ld WORD, Z
        add_byte \i, r0, WORD
        st Z+, r0
    .endr
    dec r18
    brne 5b
    close_frame (128 + 2)
    leave

/* SUM = this round's word of the schedule (FIPS 180-4, 6.4.2). */
.Lschedule_word:
    compare_with_round 16
    brsh 6f
    fetch_word SUM, 0
    ret

    /* Rotations by 1 and 8, and a shift by 7. */
6:  fetch_word WORD, 15
    copy_word SUM, WORD
    rotate_right SUM, 1
    xor_turned SUM, 0, WORD, 1
    shift_left WORD
    clr WORD
    rol WORD
    xor_turned SUM, 0, WORD, 1

    /* A rotation by 19, a shift by 6 and a rotation by 61. */
    fetch_word WORD, 2
    copy_word SIGMA, WORD
    rotate_right SIGMA, 3
    rotate_left WORD, 2
    xor_turned SIGMA, 2, WORD, 1, 7
    ldi XL, 3
    and XL, WORD
    eor BYTE(SIGMA, 7 + 2), XL
    rotate_left WORD, 1
    xor_turned SIGMA, 2, WORD, 0
    add_sigma 2

    add_schedule_word 7
    add_schedule_word 16
    .irp i, 7, 6, 5, 4, 3, 2, 1, 0
        st -X, SUM + \i
    .endr
    ret
end_of cb_sha_512_compress
