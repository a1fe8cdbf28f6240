/* AES (FIPS 197). CB_AES_KEY_BITS chooses 128, 192 or 256. `out` may be `in`. */
#ifndef CB_AES_H
#define CB_AES_H

#include <stdint.h>

#ifndef CB_AES_KEY_BITS
#define CB_AES_KEY_BITS 128
#elif CB_AES_KEY_BITS != 128 && CB_AES_KEY_BITS != 192 && CB_AES_KEY_BITS != 256
#error "CB_AES_KEY_BITS is 128, 192 or 256"
#endif
#define CB_AES_ROUNDS (CB_AES_KEY_BITS / 32 + 6)

#ifndef CB_AES_ROUND_KEYS /* An implementation's own header may give them another form. */
#define CB_AES_ROUND_KEYS uint8_t round_keys[16 * (CB_AES_ROUNDS + 1)]
#endif

typedef struct {
    CB_AES_ROUND_KEYS;
} cb_aes_ctx;

void cb_aes_key_setup(cb_aes_ctx *ctx, const uint8_t key[CB_AES_KEY_BITS / 8]);
void cb_aes_encrypt(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16]);
void cb_aes_decrypt(const cb_aes_ctx *ctx, uint8_t out[16], const uint8_t in[16]);

#endif
