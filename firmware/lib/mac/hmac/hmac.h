/* HMAC (RFC 2104) over the hash that common/base.h binds: `init`, any calls of `update`, then `final`.
 *
 * A key may have any length. Compare tags with cb_differ of common/bytes.h, not with memcmp.
 */
#ifndef CB_HMAC_H
#define CB_HMAC_H

#include <stddef.h>
#include <stdint.h>

#include "common/base.h"
#include "common/word32.h"

typedef struct {
    CB_BASE_NAME(ctx) hash;
    uint8_t padded_key[CB_BASE_BLOCK_BYTES] CB_WORD_ALIGNED;
} cb_hmac_ctx;

#define cb_hmac_table_setup CB_BASE_NAME(table_setup)

void cb_hmac_init(cb_hmac_ctx *ctx, const uint8_t *key, size_t key_length);
void cb_hmac_update(cb_hmac_ctx *ctx, const uint8_t *in, size_t length);
void cb_hmac_final(cb_hmac_ctx *ctx, uint8_t out[CB_BASE_DIGEST_BYTES]);

#endif
