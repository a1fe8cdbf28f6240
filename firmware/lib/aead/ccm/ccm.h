/* CCM (NIST SP 800-38C) over the block cipher that common/base.h binds. `out` may be `in`.
 *
 * After `init` or `init_sized`: `lengths`, any calls of `aad`, then any of `encrypt` or of `decrypt`, then
 * one of `tag` or `verify`. The calls must bring just as many bytes as `lengths` said. A nonce must never be
 * used twice with one key.
 */
#ifndef CB_CCM_H
#define CB_CCM_H

#include <stddef.h>
#include <stdint.h>

#include "mode/ctr/ctr.h"

typedef struct {
    uint8_t mac[16];
    uint8_t used; /* how many bytes of `mac` have met input */
    uint8_t tag_length;
    uint8_t in_message;
    uint8_t refused; /* all ones if a length was refused */
    cb_ctr_ctx stream;
} cb_ccm_ctx;

#define cb_ccm_table_setup CB_BASE_NAME(table_setup)

/* For a tag of 16 bytes. */
void cb_ccm_init(cb_ccm_ctx *ctx, const uint8_t *key, const uint8_t nonce[13]);
/* A nonce has 7 to 13 bytes, and a tag 4, 6, 8, 10, 12, 14 or 16. Returns -1 for other sizes, and else 0.
 * IEEE 802.15.4 uses 13 with 4, 8 or 16, Bluetooth LE 13 with 4, and Bluetooth Mesh 13 with 4 or 8.
 */
int cb_ccm_init_sized(cb_ccm_ctx *ctx, const uint8_t *key, const uint8_t *nonce, size_t nonce_length,
                      size_t tag_length);
/* Returns -1 if `length` does not fit 15 - nonce_length bytes, and else 0: with a nonce of 13 bytes, a
 * message has at most 65,535. After -1 from either call, `encrypt` and `decrypt` give zeros and `verify`
 * gives -1.
 */
int cb_ccm_lengths(cb_ccm_ctx *ctx, uint32_t aad_length, uint32_t length);
void cb_ccm_aad(cb_ccm_ctx *ctx, const uint8_t *in, size_t length);
void cb_ccm_encrypt(cb_ccm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
void cb_ccm_decrypt(cb_ccm_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
void cb_ccm_tag(cb_ccm_ctx *ctx, uint8_t *out);
/* 0 if the tag is right. Otherwise -1, and the caller must discard what was decrypted. */
int cb_ccm_verify(cb_ccm_ctx *ctx, const uint8_t *tag);

#endif
