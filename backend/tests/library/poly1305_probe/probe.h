/* Poly1305 as a hash, so that vectors can set its key and its sum. The message is the key, the sum in 32
 * bytes, and at most three blocks.
 */
#include "aead/chacha20-poly1305/poly1305.h"

typedef struct {
    size_t length;
    uint8_t message[64 + 3 * 16] CB_WORD_ALIGNED;
} cb_probe_ctx;

void cb_probe_init(cb_probe_ctx *ctx);
void cb_probe_update(cb_probe_ctx *ctx, const uint8_t *in, size_t length);
void cb_probe_final(cb_probe_ctx *ctx, uint8_t out[16]);
