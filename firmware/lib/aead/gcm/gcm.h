/* GCM (NIST SP 800-38D) over the block cipher that common/base.h binds, with a 96-bit nonce. `out` may be
 * `in`.
 *
 * After `init`: any calls of `aad`, then any of `encrypt` or of `decrypt`, then one of `tag` or `verify`.
 * A nonce must never be used twice with one key. A message has less than 64 GiB.
 */
#ifndef CB_GCM_H
#define CB_GCM_H

#include <stddef.h>
#include <stdint.h>

#include "ghash.h"
#include "mode/ctr/ctr.h"

typedef struct {
    uint8_t used; /* how many bytes of `hash` have met input */
    uint8_t hash[16] CB_WORD_ALIGNED;
#if !CB_BASE_NAME(has_ghash_table)
    uint8_t hash_key[16];
#endif
    uint64_t aad_length, length;
    cb_ctr_ctx stream;
#if CB_BASE_NAME(has_ghash_table)
    cb_ghash_table table;
#endif
} cb_gcm_ctx;

#define cb_gcm_table_setup CB_BASE_NAME(table_setup)

void cb_gcm_init(cb_gcm_ctx *ctx, const uint8_t *key, const uint8_t nonce[12]);
void cb_gcm_aad(cb_gcm_ctx *ctx, const uint8_t *in, size_t length);
void cb_gcm_encrypt(cb_gcm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
void cb_gcm_decrypt(cb_gcm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
void cb_gcm_tag(cb_gcm_ctx *ctx, uint8_t out[16]);
/* 0 if the tag is right. Otherwise -1, and the caller must discard what was decrypted. */
int cb_gcm_verify(cb_gcm_ctx *ctx, const uint8_t tag[16]);

#endif
