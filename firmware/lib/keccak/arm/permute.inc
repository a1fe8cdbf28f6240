/* The permutation for ARM state and Thumb-2. Rounds go from the state to the stack and back in turn.
 *
 * A round is 364 instructions of one cycle:
 *   100  theta's parities and D: 45 loads, 50 XORs and 5 stores
 *   255  ten half rows of 5 loads, 5 XORs with D, 10 operations for chi and 5 stores; and 5 loads of D
 *     9  iota and the loop
 *
 * A Cortex-M4 takes a cycle more for a run of loads, and none for a store that follows one. So a store is
 * held back for the end of each run. An XScale needs three cycles before it uses a loaded word, and two
 * before it shifts a result; the same order gives it those.
 */
#define STATE r0
#define B0 r1     /* half a row of chi's input */
#define B1 r2
#define B2 r3
#define B3 r4
#define B4 r5
#define T r6      /* a word of its output */
#define D0_0 r7   /* both halves of D[0] and D[2] */
#define D0_1 r8
#define D2_0 r9
#define D2_1 r10
#define D1 r11    /* one half each of D[1], D[3] and D[4] */
#define D3 ip
#define D4 lr

/* The even half of row 0 is made last, and stays in registers for the next round's parities. */
#define KEPT0 D1
#define KEPT1 D2_0
#define KEPT2 B4
#define KEPT3 T
#define KEPT4 D0_0

/* The frame, after the 200 bytes of the second state. */
    .set .Lsaved_d1_0, 200
    .set .Lsaved_d1_1, 204
    .set .Lsaved_d3_0, 208
    .set .Lsaved_d3_1, 212
    .set .Lsaved_d4_0, 216
    .set .Lnext_constant, 220
    .set .Lconstants_end, 224
    .set .Lframe, 228

#define WORD(x, y, half) (8 * ((x) + 5 * (y)) + 4 * (half))

/* A Cortex-M4 fetches 32-bit instructions at full speed only if they are aligned, so none here has 16. */
.macro wide operation, operands:vararg
#ifdef __thumb2__
    \operation\().w \operands
#else
    \operation \operands
#endif
.endm

.macro combine operation, result, first, first_lag, second, second_lag, half
    .set .Lturn, (HALF_ROTATION(\first_lag, \half) - HALF_ROTATION(\second_lag, \half)) & 31
    .if .Lturn
        wide \operation, \result, \first, \second, ror #.Lturn
    .else
        wide \operation, \result, \first, \second
    .endif
.endm

/* Rows 1 to 4 in some order that begins with the anchor, if that is one of them. */
.macro other_row index, x
    .set .Lrow, (ANCHOR_ROW(\x) + 3 + \index) % 4 + 1
.endm

.macro load_other_row register, index, in, x, half
    other_row \index, \x
    wide ldr, \register, [\in, #WORD(\x, .Lrow, \half)]
.endm

.macro add_other_row sum, register, index, x, half
    other_row \index, \x
    lane_lag .Llag, \x, .Lrow
    parity_lag .Lsum_lag, \x
    .if .Lrow == ANCHOR_ROW(\x)
        lane_lag .Llag, \x, 0
        combine eor, \sum, \register, .Lsum_lag, \sum, .Llag, \half
    .else
        combine eor, \sum, \sum, .Lsum_lag, \register, .Llag, \half
    .endif
.endm

/* For an even half, `sum` comes with the word of row 0, which is not stored yet. An odd half saves a D. */
.macro parity sum, in, x, half, d, slot
    .if \half
        wide ldr, \sum, [\in, #WORD(\x, 0, 1)]
    .endif
    load_other_row B0, 0, \in, \x, \half
    load_other_row B1, 1, \in, \x, \half
    load_other_row B2, 2, \in, \x, \half
    load_other_row B3, 3, \in, \x, \half
    .if \half == 0
        wide str, \sum, [\in, #WORD(\x, 0, 0)]
    .endif
    .ifnb \d
        wide str, \d, [sp, #\slot]
    .endif
    add_other_row \sum, B0, 0, \x, \half
    add_other_row \sum, B1, 1, \x, \half
    add_other_row \sum, B2, 2, \x, \half
    add_other_row \sum, B3, 3, \x, \half
.endm

/* One half of D[x], from that half of the parity to its left and the other half of the one to its right. */
.macro effect d, x, half, left, right
    parity_lag .Llag, (\x + 4)
    .set .Ld_lag, D_LAG(\x)
    combine eor, \d, \right, .Ld_lag, \left, .Llag, \half
.endm

/* Each parity is in two halves of D, which makes one chain of all ten. */
.macro theta_effects in
    parity  KEPT3, \in, 3, 0
    parity  D2_1, \in, 0, 1
    effect  D3, 4, 0, KEPT3, D2_1
    parity  KEPT2, \in, 2, 0
    effect  D2_1, 1, 1, D2_1, KEPT2
    parity  D0_1, \in, 4, 1, D3, .Lsaved_d4_0
    effect  KEPT2, 3, 0, KEPT2, D0_1
    parity  KEPT1, \in, 1, 0
    effect  D0_1, 0, 1, D0_1, KEPT1
    parity  D4, \in, 3, 1, D2_1, .Lsaved_d1_1
    effect  D2_0, 2, 0, KEPT1, D4
    parity  KEPT0, \in, 0, 0
    effect  D4, 4, 1, D4, KEPT0
    parity  D3, \in, 2, 1, KEPT2, .Lsaved_d3_0
    effect  D1, 1, 0, KEPT0, D3
    parity  KEPT4, \in, 4, 0
    effect  D3, 3, 1, D3, KEPT4
    parity  D2_1, \in, 1, 1, D1, .Lsaved_d1_0
    effect  D0_0, 0, 0, KEPT4, D2_1
    effect  D2_1, 2, 1, D2_1, KEPT3
.endm

/* An odd rotation exchanges the halves. */
.macro load_input register, in, x, y, half
    find_source \x, \y
    wide ldr, \register, [\in, #8 * .Lfrom + 4 * (\half ^ (.Lbits & 1))]
.endm

.macro add_effect_if column, halves, d, register
    .if (.Lcolumn == \column) && ((\halves >> .Lhalf) & 1)
        combine eor, \register, \d, .Ld_lag, \register, .Llag, .Lhalf
    .endif
.endm

.macro add_effect register, x, y, half
    lane_lag .Llag, ((\x + 3 * \y) % 5), \x
    find_source \x, \y
    .set .Lhalf, \half ^ (.Lbits & 1)
    .set .Ld_lag, D_LAG(.Lcolumn)
    add_effect_if 0, 0b01, D0_0, \register
    add_effect_if 0, 0b10, D0_1, \register
    add_effect_if 1, 0b11, D1, \register
    add_effect_if 2, 0b01, D2_0, \register
    add_effect_if 2, 0b10, D2_1, \register
    add_effect_if 3, 0b11, D3, \register
    add_effect_if 4, 0b11, D4, \register
.endm

/* Theta, rho and pi for half a row. The store that was held back goes between the loads and their use. */
.macro inputs in, y, half, held, base, offset
    load_input B0, \in, 0, \y, \half
    load_input B1, \in, 1, \y, \half
    load_input B2, \in, 2, \y, \half
    load_input B3, \in, 3, \y, \half
    load_input B4, \in, 4, \y, \half
    wide str, \held, [\base, #\offset]
    add_effect B0, 0, \y, \half
    add_effect B1, 1, \y, \half
    add_effect B2, 2, \y, \half
    add_effect B3, 3, \y, \half
    add_effect B4, 4, \y, \half
.endm

.macro chi result, x, y, half, own, next, second
    input_lag .Lown_lag, \x, \y
    input_lag .Lnext_lag, (\x + 1), \y
    input_lag .Llag, (\x + 2), \y
    combine bic, \result, \second, .Llag, \next, .Lnext_lag, \half
    combine eor, \result, \result, .Llag, \own, .Lown_lag, \half
.endm

.macro iota word, constant, half
    lane_lag .Llag, 0, 0
    combine eor, \word, \word, .Llag, \constant, 0, \half
.endm

/* It leaves the word for x = 0 in T, to be stored at .Lheld. Row 0 spoils D4. */
.macro outputs out, y, half
    chi     T, 1, \y, \half, B1, B2, B3
    .if \y == 0
        wide ldr, D4, [sp, #.Lnext_constant]
    .endif
    wide str, T, [\out, #WORD(1, \y, \half)]
    chi     T, 2, \y, \half, B2, B3, B4
    .if \y == 0
        wide ldr, D4, [D4, #4 * \half]
    .endif
    wide str, T, [\out, #WORD(2, \y, \half)]
    chi     T, 3, \y, \half, B3, B4, B0
    wide str, T, [\out, #WORD(3, \y, \half)]
    chi     T, 4, \y, \half, B4, B0, B1
    wide str, T, [\out, #WORD(4, \y, \half)]
    chi     T, 0, \y, \half, B0, B1, B2
    .if \y == 0
        iota T, D4, \half
    .endif
    .set .Lheld, WORD(0, \y, \half)
.endm

.macro half_row out, in, y, half, d, slot
    .ifnb \d
        wide ldr, \d, [sp, #\slot]
    .endif
    inputs  \in, \y, \half, T, \out, .Lheld
    outputs \out, \y, \half
.endm

/* In this order of the half rows, D1, D3 and D4 change halves only five times. Z is set after the last round,
 * if `tests` is.
 */
.macro round out, in, tests
    theta_effects \in
    inputs  \in, 4, 0, D3, sp, .Lsaved_d3_1
    outputs \out, 4, 0
    half_row \out, \in, 1, 1
    half_row \out, \in, 3, 0, D3, .Lsaved_d3_0
    half_row \out, \in, 2, 1
    half_row \out, \in, 0, 1, D1, .Lsaved_d1_1
    half_row \out, \in, 1, 0, D4, .Lsaved_d4_0
    half_row \out, \in, 4, 1
    half_row \out, \in, 2, 0, D3, .Lsaved_d3_1
    half_row \out, \in, 3, 1

    /* The last half row needs neither D0_1 nor D2_0. */
    wide ldr, D1, [sp, #.Lsaved_d1_0]
    wide ldr, D0_1, [sp, #.Lnext_constant]
    .if \tests
        wide ldr, D2_0, [sp, #.Lconstants_end]
    .endif
    inputs  \in, 0, 0, T, \out, .Lheld
    ldr     D3, [D0_1], #8
    wide str, D0_1, [sp, #.Lnext_constant]
    .if \tests
        wide cmp, D0_1, D2_0
    .endif
    chi     KEPT0, 0, 0, 0, B0, B1, B2
    chi     KEPT3, 3, 0, 0, B3, B4, B0
    chi     KEPT1, 1, 0, 0, B1, B2, B3
    chi     KEPT4, 4, 0, 0, B4, B0, B1
    chi     KEPT2, 2, 0, 0, B2, B3, B4
    iota    KEPT0, D3, 0
.endm

.macro move_kept operation
    \operation KEPT0, [STATE, #WORD(0, 0, 0)]
    \operation KEPT1, [STATE, #WORD(1, 0, 0)]
    \operation KEPT2, [STATE, #WORD(2, 0, 0)]
    \operation KEPT3, [STATE, #WORD(3, 0, 0)]
    \operation KEPT4, [STATE, #WORD(4, 0, 0)]
.endm

function cb_keccak_permute_interleaved
    push    {r4-r11, lr}
    sub     sp, sp, #.Lframe
    ldr     B0, 2f
    move_kept ldr
    add     B1, B0, #8 * 24
    str     B0, [sp, #.Lnext_constant]
    str     B1, [sp, #.Lconstants_end]
    .balign 4
1:  round   sp, STATE, 0
    round   STATE, sp, 1
    bne     1b
    move_kept str
    add     sp, sp, #.Lframe
    pop     {r4-r11, pc}
    .balign 4
2:  .word   round_constants
    .size cb_keccak_permute_interleaved, . - cb_keccak_permute_interleaved
