/* The permutation for a Cortex-M0+. Both states are on the stack, since only sp reaches all 200 bytes.
 *
 * A round takes about 720 cycles: 170 for theta's parities and D, 110 to add D, 100 to load and 100 to store
 * the words, 94 for rho, 130 for chi, and 20 for iota and the loop.
 *
 *   r0-r4  half a row of chi's input    r5  scratch
 *   r6-lr  eight halves of D; those of D[4] are in the frame
 */
    .set .Lsaved_d4, 400
    .set .Lnext_constant, 408
    .set .Lstate, 412
    .set .Lframe, 412

#define WORD(x, y, half) (8 * ((x) + 5 * (y)) + 4 * (half))

/* Calls `low` or `high` with the register that has word `index` of D, or `saved` with its offset. */
.macro with_d index, low, high, saved, operand
    .set .Lplace, 0
    .irp register, r6, r7, r8, r9, r10, r11, ip, lr
        .if (.Lplace == \index) && (.Lplace < 2)
            \low \register, \operand
        .elseif .Lplace == \index
            \high \register, \operand
        .endif
        .set .Lplace, .Lplace + 1
    .endr
    .if \index >= 8
        \saved (.Lsaved_d4 + 4 * (\index - 8)), \operand
    .endif
.endm

.macro save_d offset, word
    str     \word, [sp, #\offset]
.endm

.macro add_low_d d, word
    eors    \word, \d
.endm

.macro add_high_d d, word
    mov     r5, \d
    eors    \word, r5
.endm

.macro add_saved_d offset, word
    ldr     r5, [sp, #\offset]
    eors    \word, r5
.endm

.macro parity sum, in, x, half
    ldr     \sum, [sp, #\in + WORD(\x, 0, \half)]
    .irp y, 1, 2, 3, 4
        ldr     r5, [sp, #\in + WORD(\x, \y, \half)]
        eors    \sum, r5
    .endr
.endm

/* One half of D[x]. It spoils `left`, and r4 is 31. */
.macro effect x, half, left, right
    .if \half
        eors    \left, \right
    .else
        movs    r5, \right
        rors    r5, r4
        eors    \left, r5
    .endif
    with_d  (2 * \x + \half), mov, mov, save_d, \left
.endm

/* Each parity is in two halves of D, which makes one chain of all ten. */
.macro theta_effects in
    movs    r4, #31
    parity  r0, \in, 0, 0
    movs    r2, r0
    .irp x, 1, 0, 4, 3, 2
        parity  r1, \in, ((\x + 1) % 5), 1
        effect  \x, 0, r0, r1
        .if \x == 2
            effect  4, 1, r1, r2
        .else
            parity  r0, \in, ((\x + 3) % 5), 0
            effect  ((\x + 2) % 5), 1, r1, r0
        .endif
    .endr
.endm

/* An odd rotation exchanges the halves. */
.macro input word, in, x, y, half
    find_source \x, \y
    .set .Lhalf, \half ^ (.Lbits & 1)
    .set .Lturn, -HALF_ROTATION(.Lbits, \half) & 31
    ldr     \word, [sp, #\in + 8 * .Lfrom + 4 * .Lhalf]
    with_d  (2 * .Lcolumn + .Lhalf), add_low_d, add_high_d, add_saved_d, \word
    .if .Lturn
        movs    r5, #.Lturn
        rors    \word, r5
    .endif
.endm

.macro chi result, own, next, second
    .ifnc \result, \second
        movs    \result, \second
    .endif
    bics    \result, \next
    eors    \result, \own
.endm

.macro half_row out, in, y, half
    .irp x, 0, 1, 2, 3, 4
        input   r\x, \in, \x, \y, \half
    .endr
    chi     r5, r1, r2, r3
    str     r5, [sp, #\out + WORD(1, \y, \half)]
    chi     r5, r2, r3, r4
    str     r5, [sp, #\out + WORD(2, \y, \half)]
    chi     r5, r3, r4, r0
    str     r5, [sp, #\out + WORD(3, \y, \half)]
    chi     r2, r0, r1, r2
    chi     r1, r4, r0, r1
    str     r1, [sp, #\out + WORD(4, \y, \half)]
    .if \y == 0
        ldr     r0, [sp, #.Lnext_constant]
        ldr     r1, [r0, #4 * \half]
        eors    r2, r1
    .endif
    str     r2, [sp, #\out + WORD(0, \y, \half)]
.endm

/* It leaves the address of the next round's constant in r0. */
.macro round out, in
    theta_effects \in
    .irp y, 4, 3, 2, 1, 0
        half_row \out, \in, \y, 0
        half_row \out, \in, \y, 1
    .endr
    adds    r0, #8
    str     r0, [sp, #.Lnext_constant]
.endm

/* From r0 to r1. */
.macro copy_state
    .rept 8
        ldmia   r0!, {r2-r7}
        stmia   r1!, {r2-r7}
    .endr
    ldmia   r0!, {r2, r3}
    stmia   r1!, {r2, r3}
.endm

function cb_keccak_permute_interleaved
    push    {r4-r7, lr}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    push    {r0, r4-r7}
    sub     sp, #.Lframe
    mov     r1, sp
    copy_state
    ldr     r0, =round_constants
    str     r0, [sp, #.Lnext_constant]
    b       1f
    .ltorg
1:  round   200, 0
    round   0, 200
    ldr     r1, =round_constants + 8 * 24
    cmp     r0, r1
    beq     2f
    bl      1b /* B does not reach. */
2:  mov     r0, sp
    ldr     r1, [sp, #.Lstate]
    copy_state
    add     sp, #.Lframe
    pop     {r0, r4-r7}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {r4-r7, pc}
    .ltorg
    .size cb_keccak_permute_interleaved, . - cb_keccak_permute_interleaved
