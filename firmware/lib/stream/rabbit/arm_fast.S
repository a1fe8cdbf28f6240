/* Rabbit's blocks for the XScale and the Cortex-M4. Section numbers are those of RFC 4503.
 *
 * Registers
 *   r0-r7  the eight words of the state     r8-r12, lr  scratch
 *
 * Cycles of an iteration on the XScale
 *   The counters 42, the squares 50, mixing 17, and 32 to encrypt 16 bytes. Of the squares' cycles, 32 keep
 *   the multiplier from ending early.
 */
#include "common/arm_stream.inc"

#if CB_SHIFTED_OPERANDS

/* cb_rabbit_ctx */
#define COUNTER(j) (32 + 4 * (j))
#define CARRY 64

/* 2.5, for the counter in `counter`, which is then loaded for word j + 2. */
.macro count j, x, counter, constant
    adcs \counter, \counter, \constant
    str \counter, [lr, #COUNTER(\j)]
    add \x, \x, \counter
    .if \j < 6
        ldr \counter, [lr, #COUNTER(\j + 2)]
    .endif
.endm

/* 2.6: g, in two steps. With its top bit set, the second factor is never small. */
.macro begin_square u, low, high
#if __ARM_ARCH < 6
    orr \low, \u, #1 << 31
    umull \low, \high, \u, \low
    bic \u, \u, \u, asr #31
#else
    umull \low, \high, \u, \u
#endif
.endm

.macro end_square u, low, high
#if __ARM_ARCH < 6
    subs \low, \low, \u, lsl #31
    sbc \high, \high, \u, lsr #1
#endif
    eor \u, \low, \high
.endm

.macro mix_pair odd, even, odd_before, even_before
    add \odd, \odd, \even, ror #24
    add \odd, \odd, \odd_before
    add \even, \even, \odd_before, ror #16
    add \even, \even, \even_before, ror #16
.endm

/* 2.7. */
.macro extract word, own, for_low, for_high
    eor \word, \word, \own
    eor \word, \word, \for_low, lsr #16
    eor \word, \word, \for_high, lsl #16
.endm

function cb_rabbit_xor_blocks
    open_frame 0
    mov lr, r0
    load_words lr, 0, r0, r1, r2, r3, r4, r5, r6, r7

1:  ldrb r10, [lr, #CARRY]
    load_words lr, COUNTER(0), r11, r12
    ldr r8, =0x4d34d34d
    ldr r9, =0xd34d34d3
    cmp r10, #1
    lsr r10, r9, #2 /* 0x34d34d34 */
    count 0, r0, r11, r8
    count 1, r1, r12, r9
    count 2, r2, r11, r10
    count 3, r3, r12, r8
    count 4, r4, r11, r9
    count 5, r5, r12, r10
    count 6, r6, r11, r8
    count 7, r7, r12, r9
    mov r10, #0
    adc r10, r10, #0
    strb r10, [lr, #CARRY]

    begin_square r6, r8, r9
    begin_square r7, r10, r11
    end_square r6, r8, r9
    begin_square r0, r8, r9
    end_square r7, r10, r11
    begin_square r1, r10, r11
    end_square r0, r8, r9
    begin_square r2, r8, r9
    end_square r1, r10, r11
    begin_square r3, r10, r11
    end_square r2, r8, r9
    begin_square r4, r8, r9
    end_square r3, r10, r11
    begin_square r5, r10, r11
    end_square r4, r8, r9
    ldr r12, [sp, #OUT]
    add r8, r0, r7, ror #16
    end_square r5, r10, r11

    add r8, r8, r6, ror #16
    add r9, r1, r7
    mix_pair r7, r6, r5, r4
    mix_pair r5, r4, r3, r2
    mix_pair r3, r2, r1, r0
    add r1, r9, r0, ror #24
    mov r0, r8

    cmp r12, #0
    beq 3f
    mov lr, r12
    ldr r12, [sp, #IN]
    load_words r12, 0, r8, r9, r10, r11
    extract r8, r0, r5, r3
    extract r9, r2, r7, r5
    extract r10, r4, r1, r7
    extract r11, r6, r3, r1
    store_words lr, 0, r8, r9, r10, r11
    advance_message 16
    ldr lr, [sp, #CONTEXT]
    bne 1b
2:  store_words lr, 0, r0, r1, r2, r3, r4, r5, r6, r7
    close_frame

3:  ldr r8, [sp, #LENGTH]
    subs r8, r8, #16
    str r8, [sp, #LENGTH]
    bne 1b
    b 2b
    .ltorg

#endif
