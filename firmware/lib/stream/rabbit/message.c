/* Everything of Rabbit but its next-state function. Section numbers are those of RFC 4503. */
#include "blocks.h"

#include "common/keystream.h"

#if CB_WORD32

CB_INLINE void iterate_four_times(cb_rabbit_ctx *ctx)
{
    cb_rabbit_xor_blocks(ctx, NULL, NULL, 4 * 16);
}

CB_INLINE void extract(const uint32_t x[8], uint8_t block[16])
{
    CB_UNROLLED
    for (unsigned i = 0; i < 4; i++)
        cb_store32_aligned(block + 4 * i, cb_rabbit_extract(x, i));
}

#else

CB_INLINE void iterate_four_times(cb_rabbit_ctx *ctx)
{
    for (uint8_t i = 0; i < 4; i++)
        cb_rabbit_iterate(ctx);
}

CB_INLINE void extract_word(uint8_t out[4], uint32_t own, uint32_t for_low, uint32_t for_high)
{
    uint16_t low = (uint16_t)own ^ (uint16_t)(for_low >> 16),
             high = (uint16_t)(own >> 16) ^ (uint16_t)for_high;
    cb_store16_le(out, low);
    cb_store16_le(out + 2, high);
}

/* 2.7. */
CB_NOINLINE void extract(const uint32_t x[8], uint8_t block[16])
{
    extract_word(block, x[0], x[5], x[3]);
    extract_word(block + 4, x[2], x[7], x[5]);
    extract_word(block + 8, x[4], x[1], x[7]);
    extract_word(block + 12, x[6], x[3], x[1]);
}

static void next_block(void *context, uint8_t *block)
{
    cb_rabbit_ctx *ctx = context;

    cb_rabbit_iterate(ctx);
    extract(ctx->state.x, block);
}

#endif

CB_INLINE uint32_t join(uint16_t high, uint16_t low)
{
    return (uint32_t)high << 16 | low;
}

CB_INLINE uint16_t subkey(const uint8_t key[16], uint8_t j)
{
    return cb_load16_le(key + 2 * (j % 8));
}

/* 2.3. */
void cb_rabbit_key_setup(cb_rabbit_ctx *ctx, const uint8_t key[16], size_t iv_length)
{
    cb_rabbit_state *state = &ctx->state;

    (void)iv_length;
#if CB_WORD32
    /* Otherwise each store to the state would make the compiler load the key's bytes again. */
    uint8_t copy[16] CB_WORD_ALIGNED;
    cb_copy_words(copy, key, sizeof copy);
    key = copy;
#endif
    CB_UNROLLED
    for (uint8_t j = 0; j < 8; j += 2) {
        state->x[j] = join(subkey(key, j + 1), subkey(key, j));
        state->x[j + 1] = join(subkey(key, j + 6), subkey(key, j + 5));
        state->counter[j] = join(subkey(key, j + 4), subkey(key, j + 5));
        state->counter[j + 1] = join(subkey(key, j + 1), subkey(key, j + 2));
    }
    ctx->carry = 0;
    ctx->left = 0;
    iterate_four_times(ctx);
    CB_UNROLLED
    for (uint8_t j = 0; j < 8; j++)
        state->counter[j] ^= state->x[j ^ 4];
#ifndef CB_RABBIT_STATES_ONE
    ctx->master = *state;
    ctx->master_carry = ctx->carry;
#endif
}

/* 2.4. */
void cb_rabbit_iv_setup(cb_rabbit_ctx *ctx, const uint8_t iv[8])
{
    const uint32_t low = cb_load32_le(iv), high = cb_load32_le(iv + 4);

#ifndef CB_RABBIT_STATES_ONE
    ctx->state = ctx->master;
    ctx->carry = ctx->master_carry;
#endif
    for (uint32_t *counter = ctx->state.counter; counter != ctx->state.counter + 8; counter += 4) {
        counter[0] ^= low;
        counter[1] ^= join((uint16_t)(high >> 16), (uint16_t)(low >> 16));
        counter[2] ^= high;
        counter[3] ^= join((uint16_t)high, (uint16_t)low);
    }
    iterate_four_times(ctx);
    ctx->left = 0;
}

void cb_rabbit_encrypt(cb_rabbit_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    uint8_t block[16] CB_WORD_ALIGNED;

    if (ctx->left)
        extract(ctx->state.x, block);
#if CB_WORD32
    cb_keystream_xor_blocks(ctx, cb_rabbit_xor_blocks, block, sizeof block, &ctx->left, out, in, length);
#else
    cb_keystream_xor(ctx, next_block, block, sizeof block, &ctx->left, out, in, length);
#endif
}
