/* Dragon: a nonlinear feedback register of 32 big-endian words, kept as a ring so that nothing moves. */
#include "dragon.h"

#include "common/bytes.h"
#include "common/keystream.h"
#include "common/masks.h"
#include "common/rotate.h"
#include "tables.h"

enum { KEY_WORDS = CB_DRAGON_KEY_BITS / 32 };

#if CB_WORD32

/* A byte of `x` as an offset is one instruction where a shifted operand meets a mask in a register. */
CB_INLINE uint32_t entry(const uint32_t *box, uint32_t x, unsigned byte)
{
    uint32_t mask = 0x3fc;

    CB_OPAQUE(mask);
    return *(const uint32_t *)(const void *)((const uint8_t *)box +
                                             (mask & cb_ror32(x, (8 * byte + 30) % 32)));
}

#endif

/* G1 to G3 and H1 to H3: byte `odd_one` of `x` goes through one S-box, and the rest through the other. */
CB_INLINE uint32_t look_up(uint32_t sum, uint32_t x, uint8_t odd_one, const uint32_t *its,
                           const uint32_t *rest)
{
#if CB_WORD32
    CB_UNROLLED
    for (unsigned byte = 0; byte < 4; byte++)
        sum ^= entry(odd_one == byte ? its : rest, x, byte);
    return sum;
#else
    uint8_t top = (uint8_t)(x >> 24);

    CB_KEEP_APART(top);
    sum ^= cb_rom32(&(odd_one == 0 ? its : rest)[(uint8_t)x]);
    CB_KEEP_APART(sum);
    sum ^= cb_rom32(&(odd_one == 1 ? its : rest)[(uint8_t)(x >> 8)]);
    CB_KEEP_APART(sum);
    sum ^= cb_rom32(&(odd_one == 2 ? its : rest)[(uint8_t)(x >> 16)]);
    CB_KEEP_APART(sum);
    return sum ^ cb_rom32(&(odd_one == 3 ? its : rest)[top]);
#endif
}

CB_INLINE void add_g(uint8_t number, uint32_t *to, uint32_t x)
{
    *to = look_up(*to, x, number - 1, cb_dragon_s2, cb_dragon_s1);
    CB_FORGET_MEMORY();
}

CB_INLINE void add_h(uint8_t number, uint32_t *to, uint32_t x)
{
    *to = look_up(*to, x, number - 1, cb_dragon_s1, cb_dragon_s2);
    CB_FORGET_MEMORY();
}

/* The function F, on the words that the specification calls a to f. */
CB_STAGE void mix(uint32_t x[6])
{
    CB_USED_WITH_OFFSETS(x);
    x[5] ^= x[4];
    CB_FORGET_MEMORY();
    x[3] ^= x[2];
    x[4] += x[3];
    CB_FORGET_MEMORY();
    x[1] ^= x[0];
    x[2] += x[1];
    x[0] += x[5];
    add_g(1, &x[3], x[0]);
    add_g(2, &x[5], x[2]);
    add_g(3, &x[1], x[4]);
    add_h(1, &x[0], x[1]);
    add_h(2, &x[2], x[3]);
    add_h(3, &x[4], x[5]);
    x[1] += x[4];
    x[3] += x[0];
    x[4] ^= x[3];
    x[5] += x[2];
    x[2] ^= x[1];
    x[0] ^= x[5];
}

/* Word `n` of the register. The head is even, so a pair never wraps; in IV setup nor do four words. */
CB_INLINE uint32_t *word(cb_dragon_ctx *ctx, uint8_t head, uint8_t n)
{
    return &ctx->ring[(uint8_t)(head + n) % 32];
}

void cb_dragon_key_setup(cb_dragon_ctx *ctx, const uint8_t key[4 * KEY_WORDS], size_t iv_length)
{
    (void)iv_length;
    for (uint8_t i = 0; i < KEY_WORDS; i++, key += 4)
        ctx->key[i] = cb_load32_be(key);
}

static void fill_register(uint32_t b[32], const uint32_t *key, const uint8_t *iv)
{
    for (uint8_t i = 0; i < KEY_WORDS; i++, b++) {
        const uint32_t k = key[i], v = cb_load32_be(iv + 4 * i);
#if CB_DRAGON_KEY_BITS == 128
        const uint32_t k_swapped = key[i ^ 2], v_swapped = cb_load32_be(iv + 4 * (i ^ 2));
        b[0] = k;
        b[4] = k_swapped ^ v_swapped;
        b[8] = v;
        b[12] = k ^ v_swapped;
        b[16] = k_swapped;
        b[20] = k ^ v;
        b[24] = v_swapped;
        b[28] = k_swapped ^ v;
#else
        b[0] = k;
        b[8] = k ^ v;
        b[16] = ~(k ^ v);
        b[24] = v;
#endif
    }
}

CB_STAGE void xor_four(uint32_t *to, const uint32_t *from)
{
    CB_USED_WITH_OFFSETS(from);
    to[0] ^= from[0];
    to[1] ^= from[1];
    to[2] ^= from[2];
    to[3] ^= from[3];
}

void cb_dragon_iv_setup(cb_dragon_ctx *ctx, const uint8_t iv[4 * KEY_WORDS])
{
    uint32_t x[6];
    uint8_t head = 0;

    fill_register(ctx->ring, ctx->key, iv);
    x[4] = 0x00004472; /* "Dragon" */
    x[5] = 0x61676f6e;
    for (uint8_t rounds = 16; rounds; rounds--, head -= 4) {
        uint32_t *last = word(ctx, head, 28);
        x[0] = last[0], x[1] = last[1], x[2] = last[2], x[3] = last[3];
        xor_four(x, word(ctx, head, 0));
        xor_four(x, word(ctx, head, 24));
        mix(x);
        xor_four(x, word(ctx, head, 16));
        last[0] = x[0], last[1] = x[1], last[2] = x[2], last[3] = x[3];
    }
    ctx->counter_high = x[4];
    ctx->counter_low = x[5];
    ctx->head = head;
    ctx->left = 0;
}

static void next_block(void *context, uint8_t *block)
{
    cb_dragon_ctx *ctx = context;
    const uint8_t head = ctx->head;
    uint32_t x[6], *last = word(ctx, head, 30);

    x[0] = *word(ctx, head, 0);
    x[1] = *word(ctx, head, 9);
    x[2] = *word(ctx, head, 16);
    x[3] = *word(ctx, head, 19);
    x[4] = last[0] ^ ctx->counter_high;
    x[5] = last[1] ^ ctx->counter_low;
    if (!++ctx->counter_low)
        ctx->counter_high++;
    ctx->head = head - 2;
    mix(x);
    last[0] = x[1];
    last[1] = x[2];
    cb_store32_be_aligned(block, x[0]);
    cb_store32_be_aligned(block + 4, x[4]);
}

void cb_dragon_encrypt(cb_dragon_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, 8, &ctx->left, out, in, length);
}
