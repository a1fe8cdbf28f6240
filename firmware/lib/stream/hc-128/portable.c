/* HC-128's two long loops. */
#include "steps.h"

#include "common/masks.h"

/* The words that one pass of the expansion makes. */
enum { UNROLLED = CB_WORD32 ? 8 : 1 };

void cb_hc_128_expand(uint32_t *w, unsigned first, unsigned count)
{
    for (unsigned i = first; i < first + count; i += UNROLLED, w += UNROLLED) {
        CB_UNROLLED
        for (unsigned n = 0; n < UNROLLED; n++) {
            const uint32_t x = w[n + 1], y = w[n + 14];
            const uint32_t f1 = cb_ror32(x, 7) ^ cb_ror32(x, 18) ^ cb_shr32(x, 3);
            const uint32_t f2 = cb_ror32(y, 17) ^ cb_ror32(y, 19) ^ cb_shr32(y, 10);
            w[n + 16] = f2 + w[n + 9] + f1 + w[n] + (i + n);
        }
    }
}

#if CB_WORD32

CB_INLINE void run(uint32_t *restrict word, const uint32_t *restrict other, int in_p, unsigned count,
                   uint8_t *out, const uint8_t *in)
{
    for (; count; count -= 4) {
        CB_OPAQUE(word); /* There are too few registers to carry twelve words from pass to pass. */
        CB_UNROLLED
        for (unsigned n = 0; n < 4; n++, word++) {
            const uint32_t mask = h(other, word[-12]), sum = *word + g(in_p, word[-3], word[-10], word[1]);

            *word = out ? sum : sum ^ mask;
            if (out) {
                cb_xor32_aligned(out, in, sum ^ mask);
                out += 4;
                in += 4;
            }
        }
    }
}

void cb_hc_128_inner_steps(uint32_t tables[1024], unsigned first, unsigned count, uint8_t *out,
                           const uint8_t *in)
{
    if (first < 512 && out)
        run(tables + first, tables + 512, 1, count, out, in);
    else if (first < 512)
        run(tables + first, tables + 512, 1, count, NULL, NULL);
    else if (out)
        run(tables + first, tables, 0, count, out, in);
    else
        run(tables + first, tables, 0, count, NULL, NULL);
}

#endif
