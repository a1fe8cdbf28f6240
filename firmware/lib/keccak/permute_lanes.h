/* Keccak-f[1600] on 64-bit lanes, in place. Section numbers are those of FIPS 202. */
#include "common/bytes.h"
#include "constants.h"
#include "sponge.h"

static const uint64_t round_constants[24] = {CB_KECCAK_ROUND_CONSTANTS(CB_KECCAK_LISTED)};

CB_INLINE uint64_t rol(uint64_t x, unsigned n)
{
    return x << n | x >> (64 - n);
}

/* 3.2.1 */
CB_INLINE void theta(uint64_t a[25])
{
    uint64_t c[7]; /* the parities of columns 4, 0, 1, 2, 3, 4 and 0 */

    for (unsigned x = 0; x < 5; x++)
        c[x + 1] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    c[0] = c[5];
    c[6] = c[1];
    for (unsigned x = 0; x < 5; x++) {
        const uint64_t d = c[x] ^ rol(c[x + 2], 1);
        a[x] ^= d, a[x + 5] ^= d, a[x + 10] ^= d, a[x + 15] ^= d, a[x + 20] ^= d;
    }
}

/* 3.2.2 and 3.2.3 */
CB_INLINE void rho_pi(uint64_t a[25])
{
    const uint64_t first = a[1];
#define MOVE(to, from, bits) a[to] = rol(from == 1 ? first : a[from], bits);
    CB_KECCAK_MOVES(MOVE)
}

/* 3.2.4 */
CB_INLINE void chi(uint64_t a[25])
{
    for (uint64_t *row = a; row != a + 25; row += 5) {
        const uint64_t first = row[0], second = row[1];
        row[0] ^= ~row[1] & row[2];
        row[1] ^= ~row[2] & row[3];
        row[2] ^= ~row[3] & row[4];
        row[3] ^= ~row[4] & first;
        row[4] ^= ~first & second;
    }
}

/* On a little-endian CPU the bytes are the lanes already. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
enum { LANES_TO_CONVERT = 0 };
#else
enum { LANES_TO_CONVERT = 25 };
#endif

void cb_keccak_permute(cb_keccak_state *state)
{
    uint64_t *a = state->lanes;
    uint8_t *bytes = state->bytes;

    for (int i = 0; i < LANES_TO_CONVERT; i++)
        a[i] = (uint64_t)cb_load32_le(bytes + 8 * i + 4) << 32 | cb_load32_le(bytes + 8 * i);
    for (unsigned round = 0; round < 24; round++) {
        theta(a);
        rho_pi(a);
        chi(a);
        a[0] ^= round_constants[round];
    }
    for (int i = 0; i < LANES_TO_CONVERT; i++) {
        const uint64_t lane = a[i];
        cb_store32_le(bytes + 8 * i, (uint32_t)lane);
        cb_store32_le(bytes + 8 * i + 4, (uint32_t)(lane >> 32));
    }
}
