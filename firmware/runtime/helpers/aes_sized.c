/* The library's AES for CB_AES_KEY_BITS, under names that have that size. It has no table where there is a
 * cache. */
#include "cb_aes_helper.h"

#include "common/join.h"

#define NAMED(name) CB_JOIN(CB_JOIN(cb_aes, CB_AES_KEY_BITS), _##name)
#define cb_aes_key_setup NAMED(key_setup)
#define cb_aes_encrypt NAMED(encrypt)
#define cb_aes_decrypt NAMED(decrypt)
#define cb_aes_ctr_run NAMED(ctr_run)

#ifdef __AVR__
#include "block/aes/portable.c"
#else
#define CB_AES_BITSLICED_ALONE
#include "block/aes/bitsliced.c"
#endif

_Static_assert(sizeof(cb_aes_ctx) == sizeof(NAMED(keys)), "cb_aes_helper.h has the size of the round keys");

void NAMED(expand)(NAMED(keys) * keys, const uint8_t *key)
{
    cb_aes_key_setup((cb_aes_ctx *)keys, key);
}

void NAMED(ecb)(const NAMED(keys) * keys, uint8_t *out, const uint8_t *in, size_t blocks)
{
    for (; blocks; blocks--, in += 16, out += 16)
        cb_aes_encrypt((const cb_aes_ctx *)keys, out, in);
}

void NAMED(ctr)(const NAMED(keys) * keys, uint8_t *out, size_t length, uint8_t counter[16])
{
    while (length) {
        const size_t count = length < 16 ? length : 16;
        uint8_t block[16];
        unsigned carry = 1;

        cb_aes_encrypt((const cb_aes_ctx *)keys, block, counter);
        memcpy(out, block, count);
        for (uint8_t i = 16; i--; carry >>= 8)
            counter[i] = (uint8_t)(carry += counter[i]);
        out += count;
        length -= count;
    }
}
