/* With no table, and no branch on the data. The first bit of a block is x^0. */
#include "ghash.h"

#include "common/masks.h"
#include "common/multiply.h"
#include "common/word_blocks.h"

#if !CB_WORD32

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

/* By Horner's rule, with one bit of every byte between two shifts, which are the dear part on an 8-bit CPU.
 */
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

/* `product32` multiplies two polynomials of 32 bits, in the way that suits the CPU. */
#if defined(__GNUC__) && defined(__arm__) && !defined(__thumb__) && __ARM_ARCH < 6

/* An XScale's multiplier is slow, and ends early. But a conditional XOR takes one cycle whether it is
 * executed or not, and a shift puts two bits into the flags.
 */
#define TWO_BITS(n)                                                                                          \
    __asm__("movs %2, %3, lsl #31 - " #n "\n\t"                                                              \
            "eorcs %0, %0, %4, lsl #1 + " #n "\n\t"                                                          \
            "eorcs %1, %1, %4, lsr #31 - " #n "\n\t"                                                         \
            "eormi %0, %0, %4, lsl #" #n "\n\t"                                                              \
            "eormi %1, %1, %4, lsr #32 - " #n                                                                \
            : "+&r"(low), "+&r"(high), "=&r"(shifted)                                                        \
            : "r"(a), "r"(b)                                                                                 \
            : "cc")
#define EIGHT_BITS(i, j, k, l)                                                                               \
    TWO_BITS(i);                                                                                             \
    TWO_BITS(j);                                                                                             \
    TWO_BITS(k);                                                                                             \
    TWO_BITS(l)

CB_INLINE uint64_t product32(uint32_t a, uint32_t b)
{
    uint32_t low = 0, high = 0, shifted;

    EIGHT_BITS(0, 2, 4, 6);
    EIGHT_BITS(8, 10, 12, 14);
    EIGHT_BITS(16, 18, 20, 22);
    EIGHT_BITS(24, 26, 28, 30);
    return (uint64_t)high << 32 | low;
}

#elif CB_HAS_MUL64

/* Integer products of every fourth bit. A column has at most 8 ones, so its carries stay in the gap. */
CB_NOINLINE uint64_t product32(uint32_t a, uint32_t b)
{
    const uint32_t m = 0x11111111;
    uint64_t product = 0;

    CB_UNROLLED
    for (uint8_t k = 0; k < 4; k++) {
        uint64_t sum = 0;
        CB_UNROLLED
        for (uint8_t i = 0; i < 4; i++)
            sum ^= cb_mul64(a & m << i, b & m << ((k - i) & 3));
        product |= sum & UINT64_C(0x1111111111111111) << k;
    }
    return product;
}

#else

/* Integer products of every third bit. A column has at most 6 ones, so its carries stay in the gap. */
CB_NOINLINE uint32_t product16(uint32_t a, uint32_t b)
{
    const uint32_t m0 = 0x49249249, m1 = m0 << 1, m2 = m0 << 2;
    const uint32_t a0 = a & m0, a1 = a & m1, a2 = a & m2, b0 = b & m0, b1 = b & m1, b2 = b & m2;

    return ((a0 * b0 ^ a1 * b2 ^ a2 * b1) & m0) | ((a0 * b1 ^ a1 * b0 ^ a2 * b2) & m1) |
           ((a0 * b2 ^ a1 * b1 ^ a2 * b0) & m2);
}

CB_INLINE uint64_t product32(uint32_t a, uint32_t b)
{
    const uint32_t low = product16(a & 0xffff, b & 0xffff), high = product16(a >> 16, b >> 16);
    const uint32_t middle = product16((a ^ a >> 16) & 0xffff, (b ^ b >> 16) & 0xffff) ^ low ^ high;

    return (uint64_t)(high ^ middle >> 16) << 32 | (low ^ middle << 16);
}

#endif

/* By Karatsuba's rule. The lowest word comes first. */
CB_NOINLINE void product64(uint32_t out[4], const uint32_t a[2], const uint32_t b[2])
{
    const uint64_t low = product32(a[0], b[0]), high = product32(a[1], b[1]);
    const uint64_t middle = product32(a[0] ^ a[1], b[0] ^ b[1]) ^ low ^ high;

    out[0] = (uint32_t)low;
    out[1] = (uint32_t)(low >> 32) ^ (uint32_t)middle;
    out[2] = (uint32_t)high ^ (uint32_t)(middle >> 32);
    out[3] = (uint32_t)(high >> 32);
}

/* A block as a big-endian number, and then the sum of its halves. */
CB_INLINE void load_factor(uint32_t words[6], const uint8_t block[16])
{
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        words[i] = cb_reverse_bytes32(cb_load32_aligned(block + 12 - 4 * i));
    words[4] = words[0] ^ words[2];
    words[5] = words[1] ^ words[3];
}

/* Those numbers are the polynomials reversed. So is their product, once it has moved up by one bit. */
void cb_ghash_multiply(uint8_t block[16], const uint8_t key[16])
{
    uint32_t a[6], b[6], low[4], high[4], middle[4], p[8];

    load_factor(a, block);
    load_factor(b, key);
    product64(low, a, b);
    product64(high, a + 2, b + 2);
    product64(middle, a + 4, b + 4);
    CB_UNROLLED
    for (uint8_t i = 0; i < 2; i++) {
        const uint32_t shared = low[2 + i] ^ high[i];
        p[i] = low[i];
        p[2 + i] = shared ^ low[i] ^ middle[i];
        p[4 + i] = shared ^ high[2 + i] ^ middle[2 + i];
        p[6 + i] = high[2 + i];
    }
    CB_UNROLLED
    for (uint8_t i = 7; i; i--)
        p[i] = p[i] << 1 | p[i - 1] >> 31;
    p[0] <<= 1;

    /* x^128 = 1 + x + x^2 + x^7 */
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++) {
        p[i + 4] ^= p[i] ^ p[i] >> 1 ^ p[i] >> 2 ^ p[i] >> 7;
        p[i + 3] ^= p[i] << 31 ^ p[i] << 30 ^ p[i] << 25;
    }
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        cb_store32_aligned(block + 12 - 4 * i, cb_reverse_bytes32(p[4 + i]));
}

#endif
