/* Poly1305 (RFC 8439, 2.5) on whole blocks, which is all that the AEAD gives it. */
#ifndef CB_POLY1305_H
#define CB_POLY1305_H

#include "common/word32.h"
#include "common/words.h"

#define CB_POLY1305_WORDS (128 / CB_WORD_BITS)

typedef struct {
    cb_word sum[CB_POLY1305_WORDS + 1]; /* below 5 * 2^128 */
    cb_word r[CB_POLY1305_WORDS];
    uint8_t s[16];
} cb_poly1305;

void cb_poly1305_init(cb_poly1305 *state, const uint8_t key[32]);
void cb_poly1305_final(const cb_poly1305 *state, uint8_t tag[16]);

/* The part that each implementation supplies. The input is at an address that cb_are_aligned accepts. */
#if CB_HAS_MUL64
void cb_poly1305_blocks(cb_poly1305 *state, const uint8_t *in, size_t length); /* one block or more */
#define cb_poly1305_block(state, block) cb_poly1305_blocks(state, block, 16)
#else
void cb_poly1305_block(cb_poly1305 *state, const uint8_t block[16]);
#endif

#endif
