/* LEX, version 2, on the rounds of AES's assembly. block/aes/arm_rounds.inc has the register map, which
 * leaves none over: the message's pointers wait on the stack.
 *
 * Cycles of a block of 8 bytes: 123
 *   two rounds          100
 *   their leaks         8, both at the end, as the odd round's columns are still there
 *   message and loop    15
 */
#include "block/aes/arm_rounds.inc"

/* cb_lex_ctx */
#define STATE 176
#define ROUND 192
#define LAST_KEY 160

aes_key_setup cb_lex_key_setup, 4, r7, r4, r5, r6, r7
aes_block_function cb_lex_aes, 10

/* The frame, above the saved pairs. */
#define OUT 32
#define IN 36
#define END 40
#define KEYS_END 44
#define RETURN 48

/* r0 is at the latest round key. The first serves only the IV: after the last comes the second. */
function cb_lex_xor_blocks
    ldr r12, [r0, #ROUND]
    save_pairs 4, 24
    add r3, r1, r3
    add r8, r0, #LAST_KEY
    store_words sp, OUT, r1, r2, r3, r8, lr
    ldr lr, =cb_aes_columns
    load_words r0, STATE, r4, r5, r6, r7
    add r0, r0, r12, lsl #4
1:  aes_odd_round 16
    aes_even_round 32
    ldr r12, =0x00ff00ff
    ldrd r2, r3, [sp, #OUT]
    add r0, r0, #32
    and r8, r8, r12
    and r10, r10, r12
    ldr r9, [r3], #4
    ldr r11, [r3], #4
    bic r1, r4, r12
    bic r12, r6, r12
    eor r9, r9, r8, ror #8
    eor r9, r9, r10, ror #16
    eor r11, r11, r1, ror #16
    eor r11, r11, r12, ror #24
    ldr r1, [sp, #KEYS_END]
    ldr r12, [sp, #END]
    str r9, [r2], #4
    str r11, [r2], #4
    strd r2, r3, [sp, #OUT]
    cmp r0, r1
    subeq r0, r0, #LAST_KEY
    cmp r2, r12
    bne 1b

    sub r1, r1, #LAST_KEY
    sub r0, r0, r1
    ldr lr, [sp, #RETURN]
    lsr r0, r0, #4
    store_words r1, STATE, r4, r5, r6, r7, r0
    restore_pairs 4, 24
    bx lr
end_function cb_lex_xor_blocks
