/* SOSEMANUK: an LFSR of ten words and a two-word state machine, set up by 24 rounds of Serpent. */
#include "sosemanuk.h"

#include <string.h>

#include "boxes.h"
#include "common/bytes.h"
#include "common/keystream.h"
#include "common/multiply.h"
#include "common/rotate.h"
#include "tables.h"

enum { KEY_BYTES = CB_SOSEMANUK_KEY_BITS / 8, ROUNDS = 24 };

/* The last eight words of Serpent's key recurrence. Subkey j is made in half j mod 2. */
typedef struct {
    quad half[2];
} key_window;

CB_STAGE void load_padded(quad *x, const uint8_t *bytes, uint8_t length)
{
    uint8_t padded[16] CB_WORD_ALIGNED = {0};

    if (CB_WORD32 && length == 16)
        cb_copy_words(padded, bytes, 16);
    else
        memcpy(padded, bytes, length);
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        x->word[i] = cb_load32_aligned(padded + 4 * i);
}

static void open_window(key_window *window, const uint8_t key[KEY_BYTES])
{
    load_padded(&window->half[0], key, 16);
    if (CB_WORD32 && KEY_BYTES == 16)
        window->half[1] = (quad){{0}};
    else
        load_padded(&window->half[1], key + 16, KEY_BYTES - 16);
    if (KEY_BYTES == 16)
        window->half[1].word[0] = 1;
}

CB_INLINE uint32_t key_word(uint32_t taps, uint8_t n)
{
    return cb_rol32(taps ^ 0x9e3779b9 ^ n, 11);
}

/* Words n to n + 3 replace the older four. */
CB_STAGE void extend_key(uint32_t older[4], const uint32_t newer[4], uint8_t n)
{
    CB_USED_WITH_OFFSETS(newer);
    older[0] = key_word(newer[3] ^ older[0] ^ older[3] ^ newer[1], n);
    older[1] = key_word(older[0] ^ older[1] ^ newer[0] ^ newer[2], n + 1);
    older[2] = key_word(older[1] ^ older[2] ^ newer[1] ^ newer[3], n + 2);
    older[3] = key_word(older[2] ^ older[3] ^ older[0] ^ newer[2], n + 3);
}

/* To be called for j = 0, 1, 2... in turn. */
CB_INLINE void make_subkey(quad *subkey, key_window *window, uint8_t j)
{
    quad *older = j % 2 ? &window->half[1] : &window->half[0];
    const quad *newer = j % 2 ? &window->half[0] : &window->half[1];

    extend_key(older->word, newer->word, 4 * j);
    box(35 - j, subkey, older);
}

CB_STAGE void add_subkey(quad *x, const quad *subkey)
{
    CB_USED_WITH_OFFSETS(subkey);
    x->word[0] ^= subkey->word[0];
    x->word[1] ^= subkey->word[1];
    x->word[2] ^= subkey->word[2];
    x->word[3] ^= subkey->word[3];
}

/* Serpent's linear transformation. */
CB_STAGE void transform(uint32_t x[4])
{
    uint32_t x0 = cb_rol32(x[0], 13), x2 = cb_rol32(x[2], 3);
    uint32_t x3 = x[3] = cb_rol32(cb_shl32(x0, 3) ^ x2 ^ x[3], 7);
    uint32_t x1 = x[1] = cb_rol32(x[1] ^ x0 ^ x2, 1);
    x[0] = cb_rol32(x0 ^ x1 ^ x3, 5);
    x[2] = cb_rol32(x2 ^ x3 ^ cb_shl32(x1, 7), 22);
}

void cb_sosemanuk_key_setup(cb_sosemanuk_ctx *ctx, const uint8_t key[KEY_BYTES], size_t iv_length)
{
    ctx->iv_length = iv_length < 16 ? (uint8_t)iv_length : 16;
#ifdef CB_SOSEMANUK_SETUP_SEPARATE
    key_window window;
    open_window(&window, key);
    CB_UNROLLED
    for (uint8_t j = 0; j <= ROUNDS; j++)
        make_subkey(&ctx->subkeys[j], &window, j);
#else
    cb_copy_words(ctx->key, key, KEY_BYTES);
#endif
}

static void copy_reversed(uint32_t s[4], const quad *x)
{
    CB_UNROLLED
    for (uint8_t i = 0; i < 4; i++)
        s[3 - i] = x->word[i];
}

/* The state is Serpent's block after 12, 18 and 24 rounds. */
void cb_sosemanuk_iv_setup(cb_sosemanuk_ctx *ctx, const uint8_t *iv)
{
    quad x;
#ifndef CB_SOSEMANUK_SETUP_SEPARATE
    quad subkey;
    key_window window;
    open_window(&window, ctx->key);
#endif

    load_padded(&x, iv, ctx->iv_length);
    CB_UNROLLED
    for (uint8_t j = 0; !CB_WORD32 || j <= ROUNDS; j++) { /* Only the pragma needs a condition. */
#ifdef CB_SOSEMANUK_SETUP_SEPARATE
        add_subkey(&x, &ctx->subkeys[j]);
#else
        make_subkey(&subkey, &window, j);
        add_subkey(&x, &subkey);
#endif
        if (j == ROUNDS)
            break;
        box(j, &x, &x);
        transform(x.word);
        if (j == 11) {
            copy_reversed(ctx->s + 6, &x);
        } else if (j == 17) {
            ctx->r1 = x.word[0];
            ctx->s[4] = x.word[1];
            ctx->r2 = x.word[2];
            ctx->s[5] = x.word[3];
        }
    }
    copy_reversed(ctx->s, &x);
    ctx->left = 0;
}

/* What the LFSR's next word adds to the one before it. */
CB_INLINE uint32_t feedback(uint32_t s0, uint32_t s3)
{
    uint8_t top = (uint8_t)(s0 >> 24);
    CB_KEEP_APART(top);
    uint32_t sum = cb_shl32(s0, 8) ^ cb_rom32(&cb_sosemanuk_times_alpha[top]);
    CB_KEEP_APART(sum);
    return sum ^ cb_shr32(s3, 8) ^ cb_rom32(&cb_sosemanuk_over_alpha[(uint8_t)s3]);
}

/* The four words that follow s[9]. */
CB_STAGE void clock_lfsr(uint32_t fresh[4], const uint32_t s[10])
{
    uint32_t last = s[9];

    CB_UNROLLED
    for (uint8_t steps = 4; steps; steps--, s++)
        *fresh++ = last ^= feedback(s[0], s[3]);
}

/* One step of the state machine. R1's lowest bit selects `s8`, by a mask and not a branch. */
CB_INLINE uint32_t clock_machine(cb_sosemanuk_ctx *ctx, const uint32_t *s1, const uint32_t *s8,
                                 const uint32_t *s9)
{
    int8_t mask = (int8_t) - (int8_t)(ctx->r1 & 1);
    CB_KEEP_APART(mask);
    uint32_t r1 = ctx->r2 + ((*s8 & (uint32_t)(int32_t)mask) ^ *s1);
    uint32_t r2 = ctx->r2 = cb_rol32(cb_mul32(ctx->r1, 0x54655307), 7);
    ctx->r1 = r1;
    return (r1 + *s9) ^ r2;
}

CB_STAGE void clock_four(cb_sosemanuk_ctx *ctx, uint32_t f[4], const uint32_t fresh[4])
{
    const uint32_t *s = ctx->s;

    f[0] = clock_machine(ctx, &s[1], &s[8], &s[9]);
    CB_FORGET_MEMORY();
    f[1] = clock_machine(ctx, &s[2], &s[9], &fresh[0]);
    CB_FORGET_MEMORY();
    f[2] = clock_machine(ctx, &s[3], &fresh[0], &fresh[1]);
    CB_FORGET_MEMORY();
    f[3] = clock_machine(ctx, &s[4], &fresh[1], &fresh[2]);
}

/* Four steps at once, so that the LFSR moves once for 16 bytes. */
static void next_block(void *context, uint8_t *block)
{
    cb_sosemanuk_ctx *ctx = context;
    uint32_t *s = ctx->s, fresh[4];
    quad f;

    clock_lfsr(fresh, s);
    clock_four(ctx, f.word, fresh);
    box2(&f, &f);
    cb_store32_aligned(block, f.word[0] ^ s[0]);
    cb_store32_aligned(block + 4, f.word[1] ^ s[1]);
    cb_store32_aligned(block + 8, f.word[2] ^ s[2]);
    cb_store32_aligned(block + 12, f.word[3] ^ s[3]);
    s[0] = s[4], s[1] = s[5], s[2] = s[6], s[3] = s[7], s[4] = s[8], s[5] = s[9];
    s[6] = fresh[0], s[7] = fresh[1], s[8] = fresh[2], s[9] = fresh[3];
}

void cb_sosemanuk_encrypt(cb_sosemanuk_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    cb_keystream_xor(ctx, next_block, ctx->block, 16, &ctx->left, out, in, length);
}
