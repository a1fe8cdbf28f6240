/* By Horner's rule, a bit at a time, with no table and no multiplier. The first bit of a block is x^0. */
#include "ghash.h"

#include "common/bytes.h"
#include "common/masks.h"

#ifdef __AVR__

CB_NOINLINE void add_if(uint8_t *sum, const uint8_t key[16], uint8_t bit)
{
    const uint8_t mask = cb_sign_mask8((uint8_t)-bit);

    CB_USED_WITH_OFFSETS(sum);
    CB_USED_WITH_OFFSETS(key);
    for (uint8_t count = 4; count; count--, sum += 4, key += 4) {
        sum[0] ^= key[0] & mask;
        sum[1] ^= key[1] & mask;
        sum[2] ^= key[2] & mask;
        sum[3] ^= key[3] & mask;
    }
}

/* One bit of every byte between two shifts, which are the dear part on an 8-bit CPU. */
void cb_ghash_multiply(uint8_t block[16], const uint8_t key[16])
{
    uint8_t product[32] = {0};

    for (uint8_t bit = 8; bit; bit--) {
        uint8_t carry = 0;
        for (uint8_t *byte = product; byte != product + 32; byte++) {
            const uint8_t old = *byte;
            *byte = old >> 1 | carry;
            carry = (uint8_t)(old << 7);
        }
        for (uint8_t i = 0; i < 16; i++) {
            add_if(product + i, key, block[i] & 1);
            block[i] >>= 1;
        }
    }
    /* x^128 = 1 + x + x^2 + x^7 */
    for (uint8_t i = 16; i--;) {
        const uint8_t high = product[16 + i];
        product[i] ^= high ^ high >> 1 ^ high >> 2 ^ high >> 7;
        product[i + 1] ^= (uint8_t)(high << 7) ^ (uint8_t)(high << 6) ^ (uint8_t)(high << 1);
    }
    for (uint8_t i = 0; i < 16; i++)
        block[i] = product[i];
}

#else

void cb_ghash_multiply(uint8_t block[16], const uint8_t key[16])
{
    const uint32_t h0 = cb_load32_be(key), h1 = cb_load32_be(key + 4);
    const uint32_t h2 = cb_load32_be(key + 8), h3 = cb_load32_be(key + 12);
    uint32_t z0 = 0, z1 = 0, z2 = 0, z3 = 0;

    for (uint8_t at = 16; at;) {
        uint32_t bits = cb_load32_be(block + (at -= 4));
        for (uint8_t count = 32; count; count--, bits >>= 1) {
            const uint32_t overflow = cb_sign_mask32(z3 << 31), mask = cb_sign_mask32(bits << 31);
            z3 = (z3 >> 1 | z2 << 31) ^ (h3 & mask);
            z2 = (z2 >> 1 | z1 << 31) ^ (h2 & mask);
            z1 = (z1 >> 1 | z0 << 31) ^ (h1 & mask);
            z0 = z0 >> 1 ^ (overflow & 0xe1000000) ^ (h0 & mask);
        }
    }
    cb_store32_be(block, z0);
    cb_store32_be(block + 4, z1);
    cb_store32_be(block + 8, z2);
    cb_store32_be(block + 12, z3);
}

#endif
