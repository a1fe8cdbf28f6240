/* NLSv2, without its authenticator. `iv_length` is 4, 8, 12 or 16. Calls continue one stream.
 * `out` may be `in`.
 */
#ifndef CB_NLSV2_H
#define CB_NLSV2_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

#define CB_NLSV2_SLACK (CB_WORD32 ? 32 : 14)

typedef struct {
    uint32_t konst;
    uint32_t restarts; /* how often `words` has wrapped */
    uint16_t words;
    uint8_t position; /* of the register in `window`, along which it slides */
    uint8_t left;
    uint8_t iv_length;
    uint8_t block[16] CB_WORD_ALIGNED;
    uint32_t window[17 + CB_NLSV2_SLACK];
    uint32_t keyed[17];
} cb_nlsv2_ctx;

void cb_nlsv2_key_setup(cb_nlsv2_ctx *ctx, const uint8_t key[16], size_t iv_length);
void cb_nlsv2_iv_setup(cb_nlsv2_ctx *ctx, const uint8_t *iv);
void cb_nlsv2_encrypt(cb_nlsv2_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_nlsv2_decrypt cb_nlsv2_encrypt

#endif
