/* Keccak-f[1600] on interleaved 32-bit words. Word 2n + h is half h of lane n, and half 0 has the even bits.
 * Section numbers are those of FIPS 202.
 */
#include "constants.h"
#include "interleave.h"
#include "sponge.h"

#define HALVES(c) CB_KECCAK_EVEN_BITS(c), CB_KECCAK_ODD_BITS((uint64_t)(c)),
static const uint32_t round_constants[2 * 24] = {CB_KECCAK_ROUND_CONSTANTS(HALVES)};

#define OFFSET(to, from, bits) [from] = bits,
static const uint8_t rho_offsets[25] = {CB_KECCAK_MOVES(OFFSET)};

CB_INLINE uint32_t rol(uint32_t x, unsigned n)
{
    return x << (n & 31) | x >> (-n & 31);
}

CB_INLINE uint32_t parity(const uint32_t *a, unsigned x, unsigned half)
{
    a += 2 * x + half;
    return a[0] ^ a[10] ^ a[20] ^ a[30] ^ a[40];
}

/* 3.2.1: one half of D[x], from the parity to its left. Returns the parity to its right, which it needed. */
CB_INLINE uint32_t theta_effect(uint32_t d[10], const uint32_t *a, unsigned x, unsigned half, uint32_t left)
{
    const uint32_t right = parity(a, (x + 1) % 5, !half);
    d[2 * x + half] = left ^ rol(right, !half);
    return right;
}

/* 3.2.1 to 3.2.3: the word that arrives at (x, y). An odd rotation exchanges the halves. */
CB_INLINE uint32_t moved(const uint32_t *a, const uint32_t d[10], unsigned x, unsigned y, unsigned half)
{
    const unsigned column = (x + 3 * y) % 5, bits = rho_offsets[column + 5 * x];
    const unsigned word = 2 * column + (half ^ (bits & 1));
    return rol(a[word + 10 * x] ^ d[word], (bits + !half) / 2);
}

/* 3.2.4 */
CB_INLINE void half_row(uint32_t *out, const uint32_t *a, const uint32_t d[10], unsigned y, unsigned half)
{
    const uint32_t b0 = moved(a, d, 0, y, half), b1 = moved(a, d, 1, y, half), b2 = moved(a, d, 2, y, half);
    const uint32_t b3 = moved(a, d, 3, y, half), b4 = moved(a, d, 4, y, half);

    out += 10 * y + half;
    out[0] = b0 ^ (~b1 & b2);
    out[2] = b1 ^ (~b2 & b3);
    out[4] = b2 ^ (~b3 & b4);
    out[6] = b3 ^ (~b4 & b0);
    out[8] = b4 ^ (~b0 & b1);
}

/* Each parity is in two of the ten words, which makes one chain of them all. */
CB_NOINLINE void theta_effects(uint32_t d[10], const uint32_t *a)
{
    const uint32_t first = parity(a, 0, 0);
    uint32_t c = theta_effect(d, a, 1, 0, first);

    c = theta_effect(d, a, 3, 1, c);
    c = theta_effect(d, a, 0, 0, c);
    c = theta_effect(d, a, 2, 1, c);
    c = theta_effect(d, a, 4, 0, c);
    c = theta_effect(d, a, 1, 1, c);
    c = theta_effect(d, a, 3, 0, c);
    c = theta_effect(d, a, 0, 1, c);
    c = theta_effect(d, a, 2, 0, c);
    d[2 * 4 + 1] = c ^ first;
}

CB_NOINLINE void rows(uint32_t *out, const uint32_t *a, const uint32_t d[10])
{
    half_row(out, a, d, 0, 0), half_row(out, a, d, 0, 1);
    half_row(out, a, d, 1, 0), half_row(out, a, d, 1, 1);
    half_row(out, a, d, 2, 0), half_row(out, a, d, 2, 1);
    half_row(out, a, d, 3, 0), half_row(out, a, d, 3, 1);
    half_row(out, a, d, 4, 0), half_row(out, a, d, 4, 1);
}

void cb_keccak_permute(cb_keccak_state *state)
{
    uint32_t other[50], d[10], *from = state->words, *to = other;

    for (unsigned n = 0; n < 25; n++)
        cb_keccak_interleave(state->words + 2 * n, state->bytes + 8 * n);
    for (const uint32_t *constant = round_constants; constant != round_constants + 2 * 24; constant += 2) {
        uint32_t *const made = to;

        theta_effects(d, from);
        rows(made, from, d);
        made[0] ^= constant[0];
        made[1] ^= constant[1];
        to = from;
        from = made;
    }
    for (unsigned n = 0; n < 25; n++)
        cb_keccak_deinterleave(state->bytes + 8 * n, state->words + 2 * n);
}
