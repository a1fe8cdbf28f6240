/* Phelix. A step is two halves: the first gives a word of keystream, the second takes a word of plaintext. */
#include "phelix.h"

#include <string.h>

#include "common/bytes.h"
#include "common/rotate.h"

enum { KEY_BYTES = CB_PHELIX_KEY_BITS / 8 };

typedef enum { ABSORB, ENCRYPT, DECRYPT } action;

/* The specification's H, in an order that keeps few words alive at once. */
CB_STAGE void half(uint32_t z[5], uint32_t p, uint32_t q)
{
    uint32_t a = z[3];
    z[0] += a ^ p;
    a = cb_rol32(a, 15);
    uint32_t b = z[1] += z[4];
    a ^= b;
    q += a;
    z[3] = cb_rol32(a, 30);
    CB_FORGET_MEMORY();

    a = z[0];
    b = z[2] ^ a;
    q ^= cb_rol32(a, 9);
    a = cb_rol32(z[4], 25) + b;
    b = cb_rol32(b, 17) + q;
    z[0] = cb_rol32(q, 20);
    CB_FORGET_MEMORY();

    q = cb_rol32(z[1], 10) ^ a;
    z[4] = cb_rol32(a, 13) ^ b;
    z[2] = cb_rol32(b, 5);
    z[3] += q;
    z[1] = cb_rol32(q, 11);
}

/* Leaves the step's keystream in `word`. */
CB_NOINLINE void begin_step(cb_phelix_ctx *ctx)
{
    const uint8_t n = (uint8_t)ctx->step;

    half(ctx->z, 0, ctx->key[n % 8]);
    cb_store32_aligned(ctx->word, ctx->z[4] + ctx->history[n % 4]);
}

/* Takes the step's input from `word`. */
CB_NOINLINE void end_step(cb_phelix_ctx *ctx)
{
    const uint8_t n = (uint8_t)ctx->step;

    half(ctx->z, cb_load32_aligned(ctx->word), ctx->nonce_key[n % 8] + ctx->step++);
    ctx->history[n % 4] = ctx->z[4];
}

/* Whole steps, for a CPU that holds the state in registers. They take `count` aligned words of a message, or
 * if `in` is NULL the word `given` each time.
 */
CB_INLINE void whole_steps(cb_phelix_ctx *ctx, action what, uint8_t *out, const uint8_t *in, uint32_t given,
                           size_t count)
{
    uint32_t z[5] = {ctx->z[0], ctx->z[1], ctx->z[2], ctx->z[3], ctx->z[4]}, step = ctx->step;

    for (; count; count--, step++) {
        half(z, 0, ctx->key[step % 8]);
        if (in) {
            given = cb_load32_aligned(in);
            in += 4;
        }
        if (out) {
            const uint32_t result = given ^ (z[4] + ctx->history[step % 4]);

            cb_store32_aligned(out, result);
            out += 4;
            if (what == DECRYPT)
                given = result;
        }
        half(z, given, ctx->nonce_key[step % 8] + step);
        ctx->history[step % 4] = z[4];
    }
    ctx->z[0] = z[0], ctx->z[1] = z[1], ctx->z[2] = z[2], ctx->z[3] = z[3], ctx->z[4] = z[4];
    ctx->step = step;
}

/* Steps whose keystream is discarded. */
static void stir(cb_phelix_ctx *ctx, uint8_t input)
{
    if (CB_WORD32) {
        whole_steps(ctx, ABSORB, NULL, NULL, input, 8);
        return;
    }
    for (uint8_t steps = 8; steps; steps--) {
        begin_step(ctx);
        cb_store32_aligned(ctx->word, input);
        end_step(ctx);
    }
}

/* Ends a step that has only part of its word, padded with zeros. */
static void flush(cb_phelix_ctx *ctx)
{
    if (ctx->used) {
        memset(ctx->word + ctx->used, 0, 4 - ctx->used);
        ctx->used = 0;
        end_step(ctx);
    }
}

/* The same constant marks both ends of the associated data, and cancels where there is none. */
static void set_in_aad(cb_phelix_ctx *ctx, uint8_t in_aad)
{
    if (ctx->in_aad != in_aad) {
        flush(ctx);
        ctx->z[1] ^= 0xaadaadaa;
        ctx->in_aad = in_aad;
    }
}

/* A whole word at a time where it can, and otherwise a byte. To ABSORB, `out` is NULL. */
CB_INLINE void process(cb_phelix_ctx *ctx, action what, uint8_t *out, const uint8_t *in, size_t length)
{
    if (length)
        set_in_aad(ctx, what == ABSORB);
    while (length) {
        if (CB_WORD32 && !ctx->used && length >= 4 && cb_are_aligned(out, in)) {
            const size_t whole = length & ~(size_t)3;

            whole_steps(ctx, what, out, in, 0, whole / 4);
            if (out)
                out += whole;
            in += whole;
            length -= whole;
            continue;
        }
        uint8_t count = 4;
        if (!ctx->used)
            begin_step(ctx);
        if (!ctx->used && length >= 4) {
            const uint32_t given = cb_load32_le(in), result = given ^ cb_load32_aligned(ctx->word);
            cb_store32_aligned(ctx->word, what == DECRYPT ? result : given);
            if (out)
                cb_store32_le(out, result);
        } else {
            const uint8_t given = *in, result = given ^ ctx->word[ctx->used];
            ctx->word[ctx->used] = what == DECRYPT ? result : given;
            if (out)
                *out = result;
            ctx->used = (ctx->used + 1) & 3;
            count = 1;
        }
        if (!ctx->used)
            end_step(ctx);
        if (out)
            out += count;
        in += count;
        length -= count;
    }
}

void cb_phelix_key_setup(cb_phelix_ctx *ctx, const uint8_t key[KEY_BYTES], size_t iv_length)
{
    uint32_t *source = ctx->key, *target = ctx->key + 4;

    (void)iv_length;
    for (uint8_t i = 0; i < 8; i++)
        ctx->key[i] = i < KEY_BYTES / 4 ? cb_load32_le(key + 4 * i) : 0;
    for (uint8_t rounds = 8; rounds; rounds--) {
        uint32_t *next_target = source;
        cb_copy_words((uint8_t *)ctx->z, (const uint8_t *)source, 16);
        ctx->z[4] = KEY_BYTES + 64;
        half(ctx->z, 0, 0);
        half(ctx->z, 0, 0);
        CB_UNROLLED
        for (uint8_t i = 0; i < 4; i++)
            target[i] ^= ctx->z[i];
        source = target;
        target = next_target;
    }
}

void cb_phelix_iv_setup(cb_phelix_ctx *ctx, const uint8_t iv[16])
{
    for (uint8_t j = 0; j < 4; j++, iv += 4) {
        const uint32_t nonce = cb_load32_le(iv);
        ctx->nonce_key[j] = ctx->key[j + 4] + nonce;
        ctx->nonce_key[j + 4] = ctx->key[j] + j - nonce;
        ctx->z[j] = ctx->key[j + 3] ^ nonce;
        ctx->history[j] = 0;
    }
    ctx->nonce_key[1] += 4 * KEY_BYTES;
    ctx->nonce_key[5] += 4 * KEY_BYTES;
    ctx->z[4] = ctx->key[7];
    ctx->step = ctx->aad_length = 0;
    ctx->used = ctx->in_aad = 0;
    stir(ctx, 0);
}

void cb_phelix_aad(cb_phelix_ctx *ctx, const uint8_t *in, size_t length)
{
    ctx->aad_length += (uint32_t)length;
    process(ctx, ABSORB, NULL, in, length);
}

void cb_phelix_encrypt(cb_phelix_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    process(ctx, ENCRYPT, out, in, length);
}

void cb_phelix_decrypt(cb_phelix_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    process(ctx, DECRYPT, out, in, length);
}

/* The tag is keystream XOR `excess`, as the designers' vectors have it; their text reads as keystream alone.
 */
void cb_phelix_tag(cb_phelix_ctx *ctx, uint8_t out[16])
{
    set_in_aad(ctx, 0);
    const uint8_t excess = ctx->used;
    flush(ctx);
    ctx->z[0] ^= 0x912d94f1;
    ctx->z[4] ^= ctx->aad_length;
    stir(ctx, excess);
    for (uint8_t words = 4;; out += 4) {
        begin_step(ctx);
        cb_store32_le(out, cb_load32_aligned(ctx->word) ^ excess);
        if (!--words)
            break;
        cb_store32_aligned(ctx->word, excess);
        end_step(ctx);
    }
}

int cb_phelix_verify(cb_phelix_ctx *ctx, const uint8_t tag[16])
{
    uint8_t right[16];

    cb_phelix_tag(ctx, right);
    return cb_differ(right, tag, sizeof right);
}
