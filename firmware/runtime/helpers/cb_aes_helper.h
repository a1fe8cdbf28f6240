/* AES for each key size at once. aes_sized.c is compiled for each that is used. */
#ifndef CB_AES_HELPER_H
#define CB_AES_HELPER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __AVR__
#define CB_AES_HELPER_WORDS(bits) (4 * (bits / 32 + 7))
#else
#define CB_AES_HELPER_WORDS(bits) (8 * (bits / 32 + 7))
#endif

/* `ctr` writes a keystream, and counts in all 16 bytes of `counter`, which it leaves at the next block. */
#define CB_AES_HELPER(bits)                                                                                  \
    typedef struct {                                                                                         \
        uint32_t round_keys[CB_AES_HELPER_WORDS(bits)];                                                      \
    } cb_aes##bits##_keys;                                                                                   \
    void cb_aes##bits##_expand(cb_aes##bits##_keys *keys, const uint8_t *key);                               \
    void cb_aes##bits##_ecb(const cb_aes##bits##_keys *keys, uint8_t *out, const uint8_t *in,                \
                            size_t blocks);                                                                  \
    void cb_aes##bits##_ctr(const cb_aes##bits##_keys *keys, uint8_t *out, size_t length,                    \
                            uint8_t counter[16]);

CB_AES_HELPER(128)
CB_AES_HELPER(192)
CB_AES_HELPER(256)

#ifdef __cplusplus
}
#endif

#endif
