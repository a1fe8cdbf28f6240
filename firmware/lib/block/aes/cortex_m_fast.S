/* AES for a Cortex-M. Each file of rounds has its register map and its budget: 55 cycles a round on a
 * Cortex-M4, and 96 on a Cortex-M0+. cortex_m_keys.c makes the round keys.
 */
#ifndef CB_AES_KEY_BITS
#define CB_AES_KEY_BITS 128
#endif
#define ROUNDS (CB_AES_KEY_BITS / 32 + 6)

#ifdef __thumb2__

#include "m4_rounds.inc"

aes_block_function cb_aes_encrypt, ROUNDS, 1, cb_aes_columns, cb_aes_sbox
aes_block_function cb_aes_decrypt, ROUNDS, -1, cb_aes_inverse_columns, cb_aes_inverse_sbox

#else

#include "m0_rounds.inc"

interleaved_table cb_aes_interleaved, 1, CB_AES_SBOX
interleaved_table cb_aes_inverse_interleaved, -1, CB_AES_INVERSE_SBOX

aes_block_function cb_aes_encrypt, ROUNDS, 1, cb_aes_interleaved
aes_block_function cb_aes_decrypt, ROUNDS, -1, cb_aes_inverse_interleaved

#endif
