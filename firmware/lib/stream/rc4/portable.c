/* RC4: a permutation of the bytes, shuffled by the key and then by one swap for each byte of keystream. */
#include "rc4.h"

#if CB_WORD32

enum { KEY_BYTES = CB_RC4_KEY_BITS / 8 };

void cb_rc4_key_setup(cb_rc4_ctx *ctx, const uint8_t key[KEY_BYTES], size_t iv_length)
{
    uint8_t *s = ctx->s;
    uint32_t four = 0x03020100;
    unsigned j = 0;

    (void)iv_length;
    for (unsigned i = 0; i < 256; i += 4, four += 0x04040404)
        cb_store32_aligned(s + i, four);
    for (unsigned first = 0; first < 256; first += 8) {
        uint8_t *entry = s + first;

        CB_UNROLLED
        for (unsigned n = 0; n < 8; n++) {
            const uint8_t a = entry[n];

            j += key[KEY_BYTES % 8 ? (first + n) % KEY_BYTES : first % KEY_BYTES + n] + a;
            entry[n] = s[j % 256];
            s[j % 256] = a;
        }
    }
    ctx->i = ctx->j = 0;
}

CB_INLINE uint32_t next_byte(uint8_t s[256], unsigned *i, unsigned *j)
{
    const uint8_t a = s[++*i % 256], b = s[(*j += a) % 256];

    s[*j % 256] = a;
    s[*i % 256] = b;
    return s[(a + b) % 256];
}

/* Four bytes at once give the CPU other work while it waits for each look-up. */
void cb_rc4_encrypt(cb_rc4_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    unsigned i = ctx->i, j = ctx->j;

    if (cb_are_aligned(out, in)) {
        for (; length >= 4; length -= 4, out += 4, in += 4) {
            uint32_t word = cb_load32_aligned(in);

            CB_UNROLLED
            for (unsigned n = 0; n < 4; n++)
                word ^= next_byte(ctx->s, &i, &j) << 8 * n;
            cb_store32_aligned(out, word);
        }
    }
    for (; length; length--)
        *out++ = (uint8_t)(next_byte(ctx->s, &i, &j) ^ *in++);
    ctx->i = (uint8_t)i;
    ctx->j = (uint8_t)j;
}

#else

void cb_rc4_key_setup(cb_rc4_ctx *ctx, const uint8_t key[CB_RC4_KEY_BITS / 8], size_t iv_length)
{
    uint8_t *s = ctx->s;
    uint8_t i = 0, j = 0;

    (void)iv_length;
    do
        s[i] = i;
    while (++i);
    do {
        const uint8_t a = s[i];
        j += a + key[i % (CB_RC4_KEY_BITS / 8)];
        s[i] = s[j];
        s[j] = a;
    } while (++i);
    ctx->i = ctx->j = 0;
}

void cb_rc4_encrypt(cb_rc4_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    uint8_t *s = ctx->s;
    uint8_t i = ctx->i, j = ctx->j;

    for (; length; length--) {
        const uint8_t a = s[++i];
        const uint8_t b = s[j += a];
        s[j] = a;
        s[i] = b;
        *out++ = s[(uint8_t)(a + b)] ^ *in++;
    }
    ctx->i = i;
    ctx->j = j;
}

#endif
