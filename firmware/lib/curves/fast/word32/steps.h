/* The steps of fe.h in C, on 8 words of 32 bits: what the two fields share. */
#ifndef CB_WORD32_STEPS_H
#define CB_WORD32_STEPS_H

#include "curves/fast/fe.h"

#define FORMULA(name)                                                                                        \
    void name(cb_fe *slots, unsigned condition)                                                              \
    {                                                                                                        \
        (void)condition;
#define END_FORMULA }
#define ADD(out, a, b) add(slots[out].word, slots[a].word, slots[b].word);
#define SUB(out, a, b) subtract(slots[out].word, slots[a].word, slots[b].word);
#define MUL(out, a, b) multiply(slots[out].word, slots[a].word, slots[b].word);
#define SQUARE(out, a) square(slots[out].word, slots[a].word);
#define SELECT(out, a, b) choose(slots[out].word, slots[a].word, slots[b].word, condition);
#define HALVE(out, a) halve(slots[out].word, slots[a].word);
#define ADD_A24(out, a, b) add_a24(slots[out].word, slots[a].word, slots[b].word);

#define UNROLLED _Pragma("GCC unroll 16")

#if CB_HAS_MUL64
#define product_of cb_mul64_secrets
#define product_by_known cb_mul64
#else
CB_INLINE uint64_t product_of(uint32_t a, uint32_t b)
{
    const uint32_t a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
    const uint32_t low = a0 * b0, first = a1 * b0 + (low >> 16), second = a0 * b1 + (first & 0xffff);
    return (uint64_t)(a1 * b1 + (first >> 16) + (second >> 16)) << 32 | second << 16 | (low & 0xffff);
}
#define product_by_known product_of
#endif

CB_INLINE uint32_t mask_of(uint32_t bit)
{
    return cb_sign_mask32(bit << 31);
}

CB_NOINLINE void choose(uint32_t out[8], const uint32_t a[8], const uint32_t b[8], unsigned condition)
{
    const uint32_t mask = mask_of(condition);

    UNROLLED
    for (unsigned i = 0; i < 8; i++)
        out[i] = a[i] ^ ((a[i] ^ b[i]) & mask);
}

/* These two return the carry or the borrow. */
CB_INLINE uint32_t add_words(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    uint64_t sum = 0;

    UNROLLED
    for (unsigned i = 0; i < 8; i++) {
        sum = (sum >> 32) + a[i] + b[i];
        out[i] = (uint32_t)sum;
    }
    return (uint32_t)(sum >> 32);
}

CB_INLINE uint32_t subtract_words(uint32_t out[8], const uint32_t a[8], const uint32_t b[8])
{
    int64_t sum = 0;

    UNROLLED
    for (unsigned i = 0; i < 8; i++) {
        sum = (sum >> 32) + a[i] - b[i];
        out[i] = (uint32_t)sum;
    }
    return (uint32_t)(sum >> 32) & 1;
}

CB_INLINE void multiply_words(uint32_t out[16], const uint32_t a[8], const uint32_t b[8])
{
    UNROLLED
    for (unsigned i = 0; i < 8; i++)
        out[i] = 0;
    for (unsigned i = 0; i < 8; i++) {
        uint64_t sum = 0;
        UNROLLED
        for (unsigned j = 0; j < 8; j++) {
            sum = product_of(a[j], b[i]) + out[i + j] + (sum >> 32);
            out[i + j] = (uint32_t)sum;
        }
        out[i + 8] = (uint32_t)(sum >> 32);
    }
}

/* Twice the products above the diagonal, and the diagonal. */
CB_INLINE void square_words(uint32_t out[16], const uint32_t a[8])
{
    uint64_t sum;

    out[0] = 0;
    UNROLLED
    for (unsigned i = 0; i < 8; i++) {
        sum = 0;
        UNROLLED
        for (unsigned j = i + 1; j < 8; j++) {
            sum = product_of(a[j], a[i]) + (i ? out[i + j] : 0) + (sum >> 32);
            out[i + j] = (uint32_t)sum;
        }
        out[i + 8] = (uint32_t)(sum >> 32);
    }
    sum = 0;
    UNROLLED
    for (unsigned i = 0; i < 16; i += 2) {
        const uint64_t diagonal = product_of(a[i / 2], a[i / 2]);
        sum = (sum >> 32) + out[i] + out[i] + (uint32_t)diagonal;
        out[i] = (uint32_t)sum;
        sum = (sum >> 32) + out[i + 1] + out[i + 1] + (diagonal >> 32);
        out[i + 1] = (uint32_t)sum;
    }
}

#endif
