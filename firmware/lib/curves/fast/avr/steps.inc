/* AVR: a step's routine takes X = out, Z = a and Y = b, and spoils every register. */
#include "bignum/avr/macros.inc"
#include "curves/fast/steps.inc"

#ifdef __AVR_3_BYTE_PC__
#define RETURN_BYTES 3
#else
#define RETURN_BYTES 2
#endif

/* A formula's frame, from the stack pointer: the slots' address, the condition, and 96 bytes for products.S.
 */
#define SLOTS 1
#define CONDITION 3
#define PRODUCT 4
#define FRAME 99

.macro begin_formula name
exported \name
    enter
    in      YL, STACK_LOW
    in      YH, STACK_HIGH
    advance Y, -FRAME
    stack_from_y
    std     Y + SLOTS, r24
    std     Y + SLOTS + 1, r25
    std     Y + CONDITION, r22
.endm

.macro end_formula
    jmp     leave_formula
.endm

routine leave_formula
    in      YL, STACK_LOW
    in      YH, STACK_HIGH
    advance Y, FRAME
    stack_from_y
    leave

.macro step name, out, a, b
    in      YL, STACK_LOW
    in      YH, STACK_HIGH
    ldd     XL, Y + SLOTS
    ldd     XH, Y + SLOTS + 1
    .ifc \name, select
    ldd     r24, Y + CONDITION
    .endif
    movw    ZL, XL
    add_constant 30, (32*\a)
    .ifnb \b
    movw    YL, XL
    add_constant 28, (32*\b)
    .endif
    add_constant 26, (32*\out)
    call    field_\name
.endm

/* Pushes `out`, and leaves the product of a and b, or a's square, at Z. */
.macro make_product name
    push_range 26, 27
    movw    XL, ZL
    in      ZL, STACK_LOW
    in      ZH, STACK_HIGH
    adiw    ZL, 2 + RETURN_BYTES + PRODUCT
    call    cb_fe_avr_\name
.endm

.macro select_byte
    ld      r0, Z+
    ld      r1, Y+
    eor     r1, r0
    and     r1, r24
    eor     r0, r1
    st      X+, r0
.endm

routine field_select
    neg     r24
    ldi     r25, 4
1:  each    8, select_byte
    dec     r25
    brne    1b
    ret

/* Loads a byte and makes it the next link of a chain. */
.macro link_from operation, index, to, load, address
    \load   r0, \address
    link    \operation, \index, \to, r0
.endm
