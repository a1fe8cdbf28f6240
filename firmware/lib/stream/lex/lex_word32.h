/* Include this in place of lex.h for word32.c and arm_fast.S, whose context is another. The calls are the
 * same. */
#ifndef CB_LEX_WORD32_H
#define CB_LEX_WORD32_H

#include <stddef.h>
#include <stdint.h>

#include "common/pairs.h"
#include "common/word32.h"

typedef struct {
    uint32_t round_keys[44] CB_PAIR_ALIGNED;
    uint32_t state[4];
    uint32_t round; /* how many of the ten round keys this pass has used */
    uint8_t block[8] CB_WORD_ALIGNED;
    uint8_t left;
} cb_lex_ctx;

void cb_lex_key_setup(cb_lex_ctx *ctx, const uint8_t key[16], size_t iv_length);
void cb_lex_iv_setup(cb_lex_ctx *ctx, const uint8_t iv[16]);
void cb_lex_encrypt(cb_lex_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_lex_decrypt cb_lex_encrypt

/* What word_stream.c needs of either: AES itself, on columns, and a cb_xor_blocks of common/keystream.h. */
void cb_lex_aes(const cb_lex_ctx *ctx, uint32_t out[4], const uint32_t in[4]);
void cb_lex_xor_blocks(void *ctx, uint8_t *out, const uint8_t *in, size_t length);

#endif
