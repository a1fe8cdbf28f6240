/* SEA with a 96-bit block and key, 8-bit words and 93 rounds, big-endian. There are no agreed test vectors
 * for SEA, so expect no other program to give the same output. `out` may be `in`.
 */
#ifndef CB_SEA_H
#define CB_SEA_H

#include <stdint.h>

#ifndef CB_SEA_ROUND_KEYS /* An implementation's own header may give them another form. */
#define CB_SEA_ROUND_KEYS uint8_t round_keys[47 * 6]
#endif

typedef struct {
    CB_SEA_ROUND_KEYS;
} cb_sea_ctx;

void cb_sea_key_setup(cb_sea_ctx *ctx, const uint8_t key[12]);
void cb_sea_encrypt(const cb_sea_ctx *ctx, uint8_t out[12], const uint8_t in[12]);
void cb_sea_decrypt(const cb_sea_ctx *ctx, uint8_t out[12], const uint8_t in[12]);

#endif
