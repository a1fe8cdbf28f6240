/* Rabbit's next-state function. Section numbers are those of RFC 4503. */
#include "blocks.h"

#include "common/multiply.h"
#include "common/rotate.h"

#if CB_HAS_MUL64

/* 2.6: the two halves of a square, XORed. */
CB_INLINE uint32_t g(uint32_t u)
{
    uint64_t square = (uint64_t)u * u;
    return (uint32_t)square ^ (uint32_t)(square >> 32);
}

#else

/* The same from three 16-bit products. The middle one counts twice, so it starts at bit 17. */
CB_INLINE uint32_t g(uint32_t u)
{
    uint16_t low = (uint16_t)u, high = (uint16_t)(u >> 16);
    CB_KEEP_APART(low);
    CB_KEEP_APART(high);
    uint32_t bottom = (uint32_t)low * low;
    uint32_t middle = cb_rol32((uint32_t)low * high + cb_shr32(bottom, 17), 17);
    bottom = (bottom & 0x1ffff) | (middle & 0xfffe0000);
    CB_KEEP_APART(bottom);
    return bottom ^ ((uint32_t)high * high + (middle & 0x1ffff));
}

#endif

/* 2.6: from the eight values of g to the next state, in place. */
CB_STAGE void mix(uint32_t x[8])
{
    uint32_t even = x[6], odd = x[7];

    CB_UNROLLED
    for (uint8_t pairs = 4; pairs; pairs--, x += 2) {
        uint32_t sum = cb_rol32(even, 16) + cb_rol32(odd, 16);
        even = x[0];
        x[0] = sum + even;
        sum = odd + cb_rol32(even, 8);
        odd = x[1];
        x[1] = sum + odd;
    }
}

#if CB_WORD32

void cb_rabbit_xor_blocks(void *context, uint8_t *out, const uint8_t *in, size_t length)
{
    static const uint32_t constants[3] = {0x4d34d34d, 0xd34d34d3, 0x34d34d34};
    cb_rabbit_ctx *ctx = context;

    for (; length; length -= 16) {
        uint32_t x[8], carry = ctx->carry;

        CB_UNROLLED
        for (unsigned j = 0; j < 8; j++) {
            const uint64_t sum = (uint64_t)ctx->state.counter[j] + (constants[j % 3] + carry); /* 2.5 */

            ctx->state.counter[j] = (uint32_t)sum;
            carry = (uint32_t)(sum >> 32);
            x[j] = g(ctx->state.x[j] + (uint32_t)sum);
        }
        ctx->carry = (uint8_t)carry;
        mix(x);
        CB_UNROLLED
        for (unsigned j = 0; j < 8; j++)
            ctx->state.x[j] = x[j];
        if (out) {
            CB_UNROLLED
            for (unsigned i = 0; i < 4; i++, out += 4, in += 4)
                cb_xor32_aligned(out, in, cb_rabbit_extract(x, i));
        }
    }
}

#else

/* 2.5, for one word. The carry out is read from the top bits, as a comparison would be a branch. */
CB_INLINE uint8_t count(uint32_t *counter, uint32_t constant, uint8_t carry)
{
    uint8_t before = (uint8_t)(*counter >> 24);
    CB_KEEP_APART(before);
    *counter += constant + carry;
    uint8_t not_after = (uint8_t) ~(*counter >> 24);
    CB_KEEP_APART(not_after);
    return (uint8_t)(constant >> 31 ? before | not_after : before & not_after) >> 7;
}

CB_NOINLINE uint8_t update_counters(uint32_t counter[8], uint8_t carry)
{
    carry = count(&counter[0], 0x4d34d34d, carry);
    carry = count(&counter[1], 0xd34d34d3, carry);
    carry = count(&counter[2], 0x34d34d34, carry);
    carry = count(&counter[3], 0x4d34d34d, carry);
    carry = count(&counter[4], 0xd34d34d3, carry);
    carry = count(&counter[5], 0x34d34d34, carry);
    carry = count(&counter[6], 0x4d34d34d, carry);
    return count(&counter[7], 0xd34d34d3, carry);
}

void cb_rabbit_iterate(cb_rabbit_ctx *ctx)
{
    cb_rabbit_state *state = &ctx->state;

    ctx->carry = update_counters(state->counter, ctx->carry);
    for (uint8_t j = 0; j < 8; j++)
        state->x[j] = g(state->x[j] + state->counter[j]);
    mix(state->x);
}

#endif
