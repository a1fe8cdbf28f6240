/* PRESENT (ISO/IEC 29192-2), big-endian as its paper prints it. CB_PRESENT_KEY_BITS chooses 80 or 128.
 * `out` may be `in`.
 */
#ifndef CB_PRESENT_H
#define CB_PRESENT_H

#include <stdint.h>

#ifndef CB_PRESENT_KEY_BITS
#define CB_PRESENT_KEY_BITS 80
#elif CB_PRESENT_KEY_BITS != 80 && CB_PRESENT_KEY_BITS != 128
#error "CB_PRESENT_KEY_BITS is 80 or 128"
#endif

#ifndef CB_PRESENT_ROUND_KEYS /* An implementation's own header may give them another form. */
#define CB_PRESENT_ROUND_KEYS uint8_t round_keys[32 * 8]
#endif

typedef struct {
    CB_PRESENT_ROUND_KEYS;
} cb_present_ctx;

void cb_present_key_setup(cb_present_ctx *ctx, const uint8_t key[CB_PRESENT_KEY_BITS / 8]);
void cb_present_encrypt(const cb_present_ctx *ctx, uint8_t out[8], const uint8_t in[8]);
void cb_present_decrypt(const cb_present_ctx *ctx, uint8_t out[8], const uint8_t in[8]);

#endif
