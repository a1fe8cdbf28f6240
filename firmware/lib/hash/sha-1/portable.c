/* SHA-1's compression function (FIPS 180-4, 6.1.3), with the schedule in a ring of 16 words. */
#include "sha_1.h"

CB_INLINE uint32_t next_word(uint32_t w[16], uint8_t t)
{
#define W(back) w[(uint8_t)(t - back) % 16]
    return W(0) = cb_rol32(W(3) ^ W(8) ^ W(14) ^ W(16), 1);
}

void cb_sha_1_compress(uint32_t *state, const uint8_t block[64])
{
    uint32_t w[16], a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];

    for (uint8_t t = 0; t < 16; t++, block += 4)
        w[t] = cb_load32_be(block);
    CB_UNROLLED
    for (uint8_t t = 0; t < 80; t++) {
        e += t < 16 ? w[t] : next_word(w, t);
        if (t < 20)
            e += (d ^ (b & (c ^ d))) + UINT32_C(0x5a827999);
        else if (t < 40)
            e += (b ^ c ^ d) + UINT32_C(0x6ed9eba1);
        else if (t < 60)
            e += ((b & c) | (d & (b | c))) + UINT32_C(0x8f1bbcdc);
        else
            e += (b ^ c ^ d) + UINT32_C(0xca62c1d6);
        uint32_t sum = e + cb_rol32(a, 5);
        e = d, d = c, c = cb_rol32(b, 30), b = a, a = sum;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}
