/* Bytes into and out of the state's lanes: interleaving, and the lags. A lane takes about 32 cycles on a
 * Cortex-M4, and 40 on an XScale, or 12 more if the bytes are not aligned.
 */
#define LANE r0
#define ROTATIONS r1 /* the next two of the table */
#define BYTES r2
#define COUNT r3
#define LOW r4       /* the lane's low word, or its even bits */
#define HIGH r5
#define EVEN r6      /* the state's words */
#define ODD r7
#define BY_EVEN r8   /* their rotations */
#define BY_ODD lr
#define SPARE ip

#ifdef __thumb2__
#define MASK_8 #0x00ff00ff
#define MASK_4 #0x0f0f0f0f
#define MASK_2 #0x33333333
#define MASK_1 #0x55555555
#define SAVED r4-r8
#else
#define MASK_8 r9
#define MASK_4 r10
#define MASK_2 r11
#define MASK_1 SPARE
#define SAVED r4-r11
#endif

/* Both exchange the same bits. An XScale waits before it shifts a new result, unless the two take turns. */
.macro swap_down distance, mask, scratch
    eor     \scratch, HIGH, LOW, lsr #\distance
    and     \scratch, \scratch, \mask
    eor     HIGH, HIGH, \scratch
    eor     LOW, LOW, \scratch, lsl #\distance
.endm

.macro swap_up distance, mask, scratch
    eor     \scratch, LOW, HIGH, lsl #\distance
    bic     \scratch, \scratch, \mask
    eor     LOW, LOW, \scratch
    eor     HIGH, HIGH, \scratch, lsr #\distance
.endm

/* Two words from two others, with their inner halfwords exchanged. */
.macro swap_halfwords low, high, from_low, from_high
#if defined(__thumb2__) && defined(__ARM_FEATURE_DSP)
    pkhbt   \low, \from_low, \from_high, lsl #16
    pkhtb   \high, \from_high, \from_low, asr #16
#else
    eor     \high, \from_high, \from_low, lsr #16
    lsl     \high, \high, #16
    eor     \low, \from_low, \high
    eor     \high, \from_high, \high, lsr #16
#endif
.endm

.macro load_word word, aligned
    .if \aligned
    ldr     \word, [BYTES], #4
    .else
    ldrb    \word, [BYTES], #1
    ldrb    LOW, [BYTES], #1
    ldrb    HIGH, [BYTES], #1
    ldrb    BY_ODD, [BYTES], #1
    orr     \word, \word, LOW, lsl #8
    orr     \word, \word, HIGH, lsl #16
    orr     \word, \word, BY_ODD, lsl #24
    .endif
.endm

.macro store_word word, aligned
    .if \aligned
    str     \word, [BYTES], #4
    .else
    .irp distance, 8, 16, 24
    lsr     LOW, \word, #\distance
    strb    LOW, [BYTES, #\distance / 8]
    .endr
    strb    \word, [BYTES], #4
    .endif
.endm

.macro add_lane aligned
    load_word EVEN, \aligned
    load_word ODD, \aligned
    ldrb    BY_EVEN, [ROTATIONS], #1
    ldrb    BY_ODD, [ROTATIONS], #1
    swap_halfwords LOW, HIGH, EVEN, ODD
    swap_down 8, MASK_8, EVEN
    swap_up 4, MASK_4, EVEN
    swap_down 2, MASK_2, EVEN
    swap_up 1, MASK_1, EVEN
    ldr     EVEN, [LANE]
    ldr     ODD, [LANE, #4]
    ror     LOW, LOW, BY_EVEN
    ror     HIGH, HIGH, BY_ODD
    eor     EVEN, EVEN, LOW
    eor     ODD, ODD, HIGH
    str     ODD, [LANE, #4]
    str     EVEN, [LANE], #8
.endm

.macro get_lane aligned
    ldrb    BY_EVEN, [ROTATIONS], #1
    ldr     LOW, [LANE], #4
    ldrb    BY_ODD, [ROTATIONS], #1
    ldr     HIGH, [LANE], #4
    ror     LOW, LOW, BY_EVEN
    ror     HIGH, HIGH, BY_ODD
    swap_down 1, MASK_1, EVEN
    swap_up 2, MASK_2, EVEN
    swap_down 4, MASK_4, EVEN
    swap_up 8, MASK_8, EVEN
    swap_halfwords EVEN, ODD, LOW, HIGH
    store_word EVEN, \aligned
    store_word ODD, \aligned
.endm

.macro lane_loop step, aligned
    .balign 4
1:  \step   \aligned
    subs    COUNT, COUNT, #1
    bne     1b
    pop     {SAVED, pc}
.endm

/* The table has the rotations to the right that put on the lags (direction 1) or take them off (-1). */
.macro lane_function name, step, direction
function \name
    push    {SAVED, lr}
    add     LANE, r0, r1, lsl #3
    adr     SPARE, 3f
    add     ROTATIONS, SPARE, r1, lsl #1
#ifndef __thumb2__
    ldr     MASK_8, =0x00ff00ff
    ldr     MASK_4, =0x0f0f0f0f
    ldr     MASK_2, =0x33333333
    ldr     MASK_1, =0x55555555
#endif
#ifndef __ARM_FEATURE_UNALIGNED
    tst     BYTES, #3
    bne     2f
#endif
    lane_loop \step, 1
#ifndef __ARM_FEATURE_UNALIGNED
2:  lane_loop \step, 0
#endif
    .ltorg
    .balign 4
3:  .set .Llane, 0
    .rept 25
        lane_lag .Llag, (.Llane % 5), (.Llane / 5)
        .byte (\direction * HALF_ROTATION(.Llag, 0)) & 31, (\direction * HALF_ROTATION(.Llag, 1)) & 31
        .set .Llane, .Llane + 1
    .endr
    .size \name, . - \name
.endm

    lane_function cb_keccak_add_lanes, add_lane, 1
    lane_function cb_keccak_get_lanes, get_lane, -1
