/* AES for the XScale, unrolled. arm_rounds.inc has the register map and the budget of a round: 50 cycles. */
#include "arm_rounds.inc"

#ifndef CB_AES_KEY_BITS
#define CB_AES_KEY_BITS 128
#endif
#define ROUNDS (CB_AES_KEY_BITS / 32 + 6)

#if CB_AES_KEY_BITS == 128
aes_key_setup cb_aes_key_setup, 4, r7, r4, r5, r6, r7
#elif CB_AES_KEY_BITS == 192
aes_key_setup cb_aes_key_setup, 6, r9, r4, r5, r6, r7, r8, r9
#else
aes_key_setup cb_aes_key_setup, 8, r11, r4, r5, r6, r7, r8, r9, r10, r11
#endif

aes_block_function cb_aes_encrypt, ROUNDS
aes_block_function cb_aes_decrypt, ROUNDS, -1, cb_aes_inverse_columns, cb_aes_inverse_sbox

/* The frame of cb_aes_ctr_run, above the saved pairs. */
#define RETURN 32
#define BLOCKS 36
#define OUT 40
#define IN 44
#define COUNTER 48

function cb_aes_ctr_run
    save_pairs 4, 16
    ldr r12, [sp, #COUNTER]
    str lr, [sp, #RETURN]
1:  str r3, [sp, #BLOCKS]
    ldr r7, [r12, #12]
    str r1, [sp, #OUT]
    str r2, [sp, #IN]
    /* The counter's last word is big-endian: each of its bytes takes the carry at the top of r1. */
    adds r1, r7, #0x01000000
    .irp word, 4, 5, 6
        ldr r\word, [r12, #4 * \word - 16]
        ror r1, r1, #24
        addscs r1, r1, #0x01000000
    .endr
    bcs 5f
2:  ror r1, r1, #24
    str r1, [r12, #12]

    aes_cipher ROUNDS

    ldrd r8, r9, [sp, #OUT]
    ldr r3, [sp, #BLOCKS]
    ldr r12, [sp, #COUNTER]
    orr r1, r8, r9
    tst r1, #3
    bne 4f
    load_words r9, 0, r1, r2, r10, r11
    eor r4, r4, r1
    eor r5, r5, r2
    eor r6, r6, r10
    eor r7, r7, r11
    store_words r8, 0, r4, r5, r6, r7
3:  add r1, r8, #16
    add r2, r9, #16
    subs r3, r3, #1
    bne 1b
    ldr lr, [sp, #RETURN]
    restore_pairs 4, 16
    bx lr

4:  .irp word, 4, 5, 6, 7
        .set .Lfirst, 4 * \word - 16
        ldrb r1, [r9, #.Lfirst]
        ldrb r2, [r9, #.Lfirst + 1]
        ldrb r10, [r9, #.Lfirst + 2]
        ldrb r11, [r9, #.Lfirst + 3]
        eor r1, r1, r\word
        eor r2, r2, r\word, lsr #8
        eor r10, r10, r\word, lsr #16
        eor r11, r11, r\word, lsr #24
        strb r1, [r8, #.Lfirst]
        strb r2, [r8, #.Lfirst + 1]
        strb r10, [r8, #.Lfirst + 2]
        strb r11, [r8, #.Lfirst + 3]
    .endr
    b 3b

    /* Once in 2^32 blocks. The counter is public. */
5:  mov r2, #11
6:  ldrb r3, [r12, r2]
    add r3, r3, #1
    strb r3, [r12, r2]
    cmp r3, #0x100
    subscs r2, r2, #1
    bcs 6b
    b 2b
end_function cb_aes_ctr_run
