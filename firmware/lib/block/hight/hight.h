/* HIGHT (ISO/IEC 18033-3). Byte 0 of key and block comes first; the standard prints them last.
 * `out` may be `in`.
 */
#ifndef CB_HIGHT_H
#define CB_HIGHT_H

#include <stdint.h>

#ifndef CB_HIGHT_KEYS /* An implementation's own header may give them another form. */
#define CB_HIGHT_KEYS(name, bytes) uint8_t name[bytes]
#endif

typedef struct {
    CB_HIGHT_KEYS(first_whitening, 4);
    CB_HIGHT_KEYS(subkeys, 128);
    CB_HIGHT_KEYS(last_whitening, 4);
} cb_hight_ctx;

void cb_hight_key_setup(cb_hight_ctx *ctx, const uint8_t key[16]);
void cb_hight_encrypt(const cb_hight_ctx *ctx, uint8_t out[8], const uint8_t in[8]);
void cb_hight_decrypt(const cb_hight_ctx *ctx, uint8_t out[8], const uint8_t in[8]);

#endif
