/* Py, the version of 2005. Its two rolling arrays are rings, so nothing is ever moved. */
#include "py.h"

#include <string.h>

#include "common/bytes.h"
#include "common/keystream.h"
#include "common/lanes.h"
#include "common/rotate.h"
#include "tables.h"

#define KEY_BYTES (CB_PY_KEY_BITS / 8)
#define Y_WORDS 260
#define MAX_IV_BYTES 64

/* Y has the positions -3 to 256. */
#define Y_LOWEST 3
#define Y(position) (*y_at(ctx, y_start, position))
#define P(position) (ctx->p[(uint8_t)(p_start + (position))])

CB_INLINE uint32_t *y_at(cb_py_ctx *ctx, unsigned y_start, int position)
{
    unsigned cell = (unsigned)(y_start + position + Y_LOWEST);

    if (cell >= Y_WORDS)
        cell -= Y_WORDS;
    return &ctx->y[cell];
}

/* Exchanges P[0] and P[n], and rolls P by one. Gives the new start. */
CB_INLINE uint8_t stir(cb_py_ctx *ctx, uint8_t p_start, uint8_t n)
{
    const uint8_t first = P(0);

    P(0) = P(n);
    P(n) = first;
    return p_start + 1;
}

CB_INLINE uint8_t substitute(uint32_t word)
{
    return cb_rom8(&permutation[(uint8_t)word]);
}

CB_INLINE uint32_t hash_in(uint32_t h, uint8_t byte)
{
    h += byte;
    return cb_rol32(h, 8) ^ substitute(h);
}

CB_NOINLINE void expand_key(uint32_t y[Y_WORDS], const uint8_t *key, uint8_t iv_length)
{
    uint32_t h = substitute(KEY_BYTES - 1);

    h = h << 8 | substitute(h ^ (iv_length - 1u));
    h = h << 8 | substitute(h ^ key[0]);
    h = h << 8 | substitute(h ^ key[KEY_BYTES - 1]);
    for (unsigned n = 0; n < KEY_BYTES; n++)
        h = hash_in(h, key[n]);
    for (unsigned n = 0; n < KEY_BYTES; n++) {
        h += key[n];
        h ^= cb_rol32(h, 8) + substitute(h);
    }
    for (unsigned n = 0; n < Y_WORDS; n++)
        *y++ = h = hash_in(h, key[n % KEY_BYTES]);
}

/* Makes P, and gives the first s. */
CB_NOINLINE uint32_t lay_out_permutation(cb_py_ctx *ctx, const uint8_t *iv)
{
    const uint8_t first = iv[0] ^ (uint8_t)(ctx->y[Y_LOWEST] >> 16);
    const uint8_t stride = (iv[ctx->iv_length > 1] ^ (uint8_t)(ctx->y[Y_LOWEST + 1] >> 16)) | 1;
    uint8_t *p = ctx->p, index = first;

    /* An odd stride comes back to the start after 256 entries. */
    do {
        *p++ = substitute(index);
        index += stride;
    } while (index != first);

    const uint8_t s[4] = {ctx->p[255], ctx->p[254], stride, first};
    return cb_load32_le(s) ^ (ctx->y[0] + ctx->y[Y_WORDS - 1]);
}

CB_NOINLINE uint32_t absorb_iv(const cb_py_ctx *ctx, uint32_t s, const uint8_t *iv, uint8_t *e)
{
    for (uint8_t n = 0; n < ctx->iv_length; n++) {
        s += iv[n] + ctx->y[n];
        e[n] = ctx->p[(uint8_t)s];
        s = cb_rol32(s, 8) ^ e[n];
    }
    for (uint8_t n = 0; n < ctx->iv_length; n++) {
        s += iv[n] + ctx->y[Y_WORDS - 1 - n];
        const uint8_t byte = ctx->p[(uint8_t)s];
        e[n] += byte;
        s = cb_rol32(s, 8) ^ byte;
    }
    return s;
}

/* Rolls Y once all the way round, so that it starts at cell 0 again. */
CB_NOINLINE uint32_t mix(cb_py_ctx *ctx, uint32_t s, uint8_t *e)
{
    const uint8_t *e_end = e + ctx->iv_length;
    uint8_t *e_oldest = e;
    uint32_t *y_oldest = ctx->y;

    for (unsigned y_start = 0; y_start < Y_WORDS; y_start++) {
        const uint8_t n = *e_oldest ^ (uint8_t)s;

        *e_oldest++ = n;
        if (e_oldest == e_end)
            e_oldest = e;
        stir(ctx, (uint8_t)y_start, n);
        s ^= *y_oldest;
        CB_KEEP_APART(s);
        s += Y(n);
        *y_oldest++ = s;
    }
    return s;
}

CB_INLINE void begin_stream(cb_py_ctx *ctx, uint32_t s)
{
    s += ctx->y[Y_LOWEST + 26] + ctx->y[Y_LOWEST + 153] + ctx->y[Y_LOWEST + 208];
    ctx->s = s ? s : 0x87654321 + CB_PY_KEY_BITS + ((uint32_t)ctx->iv_length << 19);
    ctx->y_start = 0;
    ctx->p_start = Y_WORDS % 256;
    ctx->left = 0;
}

/* By the lowest five bits of `count`, which is secret. An AVR would loop over them. */
CB_INLINE uint32_t rotate(uint32_t x, uint8_t count)
{
#ifdef __AVR__
#define MAYBE_ROTATE(bit) x ^= (x ^ cb_rol32(x, 1 << (bit))) & (uint32_t)(int8_t)cb_lane_mask(count, bit)
    MAYBE_ROTATE(0);
    MAYBE_ROTATE(1);
    MAYBE_ROTATE(2);
    MAYBE_ROTATE(3);
    MAYBE_ROTATE(4);
    return x;
#else
    return CB_PLAIN_ROL32(x, count & 31);
#endif
}

CB_STAGE void next_block(void *context, uint8_t *block)
{
    cb_py_ctx *ctx = context;
    const unsigned y_start = ctx->y_start;
    const uint8_t p_start = stir(ctx, ctx->p_start, (uint8_t)Y(185));

    ctx->p_start = p_start;
    ctx->y_start = (uint16_t)(y_start == Y_WORDS - 1 ? 0 : y_start + 1);

    const uint32_t m = rotate(ctx->s + Y(P(72)) - Y(P(239)), P(116));
    cb_store32_aligned(block, (cb_rol32(m, 11) ^ Y(256)) + Y(P(26)));
    ctx->s = cb_rol32(m, 18);
    cb_store32_aligned(block + 4, (ctx->s ^ Y(-1)) + Y(P(208)));
    ctx->y[y_start] = (m ^ ctx->y[y_start]) + Y(P(153));
}

void cb_py_key_setup(cb_py_ctx *ctx, const uint8_t key[CB_PY_KEY_BITS / 8], size_t iv_length)
{
    ctx->iv_length = (uint8_t)iv_length;
#ifdef CB_PY_SCHEDULE_STORED
    expand_key(ctx->keyed_y, key, ctx->iv_length);
#else
    memcpy(ctx->key, key, sizeof ctx->key);
#endif
}

void cb_py_iv_setup(cb_py_ctx *ctx, const uint8_t *iv)
{
    uint8_t e[MAX_IV_BYTES];

#ifdef CB_PY_SCHEDULE_STORED
    memcpy(ctx->y, ctx->keyed_y, sizeof ctx->y);
#else
    expand_key(ctx->y, ctx->key, ctx->iv_length);
#endif
    const uint32_t s = absorb_iv(ctx, lay_out_permutation(ctx, iv), iv, e);
    begin_stream(ctx, mix(ctx, s, e));
}

void cb_py_encrypt(cb_py_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, sizeof ctx->block, &ctx->left, out, in, length);
}
