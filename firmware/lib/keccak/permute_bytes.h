/* Keccak-f[1600] a byte at a time, in place, for a little-endian 8-bit CPU. Section numbers are FIPS 202's.
 */
#include <string.h>

#include "common/inline.h"
#include "common/rom.h"
#include "constants.h"
#include "sponge.h"

enum { LANE = 8, ROW = 5 * LANE };

static const uint64_t round_constants[24] CB_ROM = {CB_KECCAK_ROUND_CONSTANTS(CB_KECCAK_LISTED)};

/* Where each move reads, by how many bytes it turns, and the factor that shifts by the remaining bits. */
#define MOVE(to, from, bits) LANE *(from), (bits) / 8, 1 << (bits) % 8,
static const uint8_t moves[3 * 24] CB_ROM = {CB_KECCAK_MOVES(MOVE)};

CB_NOINLINE void add_parities(uint8_t *a, const uint8_t *left, const uint8_t *right)
{
    uint8_t below = right[LANE - 1];

    for (uint8_t count = LANE; count; count--, a++) {
        const uint8_t byte = *right++, d = *left++ ^ (uint8_t)(byte << 1) ^ below >> 7;
        below = byte;
        a[0] ^= d, a[ROW] ^= d, a[2 * ROW] ^= d, a[3 * ROW] ^= d, a[4 * ROW] ^= d;
    }
}

/* 3.2.1 */
CB_NOINLINE void theta(uint8_t *a)
{
    uint8_t c[ROW];

    for (uint8_t *parity = c, *in = a; parity != c + ROW; in++)
        *parity++ = in[0] ^ in[ROW] ^ in[2 * ROW] ^ in[3 * ROW] ^ in[4 * ROW];
    for (uint8_t x = 0; x < ROW; x += LANE)
        add_parities(a + x, c + (x ? x - LANE : ROW - LANE), c + (x + LANE < ROW ? x + LANE : 0));
}

/* One multiplication shifts a byte by any distance, and keeps the bits that leave it. */
CB_NOINLINE void rotate(uint8_t *out, const uint8_t *in, uint8_t bytes, uint8_t factor)
{
    uint8_t carry = (uint8_t)((uint16_t)in[LANE - 1] * factor >> 8);
    uint8_t *end = out + LANE;

    out += bytes;
    for (uint8_t count = LANE; count; count--) {
        const uint16_t shifted = (uint16_t)*in++ * factor;
        *out++ = (uint8_t)shifted | carry;
        carry = (uint8_t)(shifted >> 8);
        if ((uint8_t)(uintptr_t)out == (uint8_t)(uintptr_t)end)
            out -= LANE;
    }
}

/* 3.2.2 and 3.2.3 */
CB_NOINLINE void rho_pi(uint8_t *a)
{
    uint8_t first[LANE], *to = a + LANE;

    memcpy(first, to, LANE);
    for (const uint8_t *move = moves; move != moves + sizeof moves; move += 3) {
        const uint8_t from = cb_rom8(move);
        rotate(to, from == LANE ? first : a + from, cb_rom8(move + 1), cb_rom8(move + 2));
        to = a + from;
    }
}

/* 3.2.4 */
CB_NOINLINE void chi(uint8_t *a)
{
    for (uint8_t rows = 5; rows; rows--, a += ROW - LANE) {
        for (uint8_t count = LANE; count; count--, a++) {
            CB_USED_WITH_OFFSETS(a);
            const uint8_t b0 = a[0], b1 = a[LANE], b2 = a[2 * LANE], b3 = a[3 * LANE], b4 = a[4 * LANE];
            a[0] = b0 ^ (~b1 & b2);
            a[LANE] = b1 ^ (~b2 & b3);
            a[2 * LANE] = b2 ^ (~b3 & b4);
            a[3 * LANE] = b3 ^ (~b4 & b0);
            a[4 * LANE] = b4 ^ (~b0 & b1);
        }
    }
}

void cb_keccak_permute(cb_keccak_state *state)
{
    const uint8_t *constant = (const uint8_t *)round_constants;

    for (uint8_t rounds = 24; rounds; rounds--) {
        theta(state->bytes);
        rho_pi(state->bytes);
        chi(state->bytes);
        for (uint8_t i = 0; i < LANE; i++)
            state->bytes[i] ^= cb_rom8(constant++);
    }
}
