/* The division steps of Bernstein and Yang ("Fast constant-time gcd computation and modular inversion",
 * 2019). With their delta starting at 1/2, Wuille has shown that 590 steps suffice for 256 bits.
 *
 * (f, g) go from (m, b) to (+-1, 0), while d b = f a and e b = g a hold modulo m. A batch of steps depends
 * only on the lowest limbs of f and g, and gives a matrix that is then applied to the whole numbers.
 */
#include "divide.h"

#if CB_WORD_BITS == 32
typedef int32_t limb;
typedef uint32_t unsigned_limb;
#else
typedef int limb;
typedef unsigned unsigned_limb;
#endif
typedef cb_signed_double_word wide;

enum {
    BITS = CB_WORD_BITS - 2,
    LIMBS = 256 / BITS + 1,
    BATCHES = (590 + BITS - 1) / BITS,
};
#define MASK (((limb)1 << BITS) - 1)

/* The top limb has the sign, and the others are from 0 to MASK. */
typedef limb number[LIMBS];

/* 2^BITS (f, g) becomes (u f + v g, q f + r g). */
typedef struct {
    limb u, v, q, r;
} matrix;

CB_INLINE limb sign_of(limb a)
{
    // cppcheck-suppress[shiftNegativeLHS, shiftTooManyBitsSigned] ; gcc and clang both copy the sign.
    limb mask = a >> (8 * sizeof a - 1);
    CB_OPAQUE(mask);
    return mask;
}

#if defined(__AVR__) && defined(__AVR_HAVE_MUL__) && !defined(__clang__)

/* The compiler's routine for signed products branches. MULSU leaves its product's sign in the carry. */
CB_INLINE wide add_product(wide sum, limb a, limb b)
{
    __asm__("muls %B1, %B2\n add %C0, r0\n adc %D0, r1\n"
            "mul %A1, %A2\n add %A0, r0\n adc %B0, r1\n adc %C0, %3\n adc %D0, %3\n"
            "mulsu %B1, %A2\n sbc %D0, %3\n add %B0, r0\n adc %C0, r1\n adc %D0, %3\n"
            "mulsu %B2, %A1\n sbc %D0, %3\n add %B0, r0\n adc %C0, r1\n adc %D0, %3\n"
            "clr r1"
            : "+&r"(sum)
            : "a"(a), "a"(b), "r"((uint8_t)0));
    return sum;
}

/* The compiler would shift in a loop. */
CB_INLINE wide carry_of(wide sum)
{
    uint8_t sign;
    __asm__("lsl %B0\n rol %C0\n rol %D0\n sbc %1, %1\n lsl %B0\n rol %C0\n rol %D0\n rol %1\n"
            "movw %A0, %C0\n mov %C0, %1\n lsl %1\n sbc %D0, %D0"
            : "+r"(sum), "=&r"(sign));
    return sum;
}

#else

CB_INLINE wide add_product(wide sum, limb a, limb b)
{
#if defined(__AVR__) || (defined(__arm__) && !defined(__thumb__))
    /* Only the unsigned product takes a fixed time here. */
    const cb_word excess = (cb_word)(a & sign_of(b)) + (cb_word)(b & sign_of(a));
    return sum + (wide)(cb_word_product((cb_word)a, (cb_word)b) - ((cb_double_word)excess << CB_WORD_BITS));
#else
    return sum + (wide)a * b;
#endif
}

CB_INLINE wide carry_of(wide sum)
{
    return sum >> BITS;
}

#endif

#if defined(__arm__) && !defined(__thumb__)

/* For a `b` from 0 to MASK. With the next bit set, an XScale's multiplier does not end early. */
CB_INLINE wide add_limb_product(wide sum, limb a, limb b)
{
    sum -= (wide)a * (MASK + 1);
    __asm__("smlal %Q0, %R0, %1, %2" : "+&r"(sum) : "r"(a), "r"((b & MASK) | (MASK + 1)));
    return sum;
}

#else
#define add_limb_product add_product
#endif

/* `zeta` is -(delta + 1/2), which is negative when delta is positive. Returns its new value. */
CB_NOINLINE limb take_steps(matrix *t, limb zeta, unsigned_limb f, unsigned_limb g)
{
    unsigned_limb u = 1, v = 0, q = 0, r = 1;

    for (uint_fast8_t count = BITS; count; count--) {
        unsigned_limb is_odd = 0 - (g & 1), swaps = (unsigned_limb)sign_of(zeta);

        CB_OPAQUE(is_odd);
        swaps &= is_odd;
        g += ((f & is_odd) ^ swaps) - swaps;
        q += ((u & is_odd) ^ swaps) - swaps;
        r += ((v & is_odd) ^ swaps) - swaps;
        f += g & swaps;
        u = 2 * (u + (q & swaps));
        v = 2 * (v + (r & swaps));
        g >>= 1;
        zeta = (zeta ^ (limb)swaps) - 1;
    }
    *t = (matrix){(limb)u, (limb)v, (limb)q, (limb)r};
    return zeta;
}

/* out = (u x + v y + k m) / 2^BITS, which must be whole. `out` may be x or y, and m is NULL if k is 0. */
CB_INLINE void combine(limb *out, limb u, const limb *x, limb v, const limb *y, limb k, const limb *m)
{
    wide sum = add_limb_product(add_limb_product(0, u, *x++), v, *y++);

    if (m)
        sum = add_limb_product(sum, k, *m++);
    for (uint_fast8_t count = LIMBS - 2; count; count--) {
        sum = add_limb_product(add_limb_product(carry_of(sum), u, *x++), v, *y++);
        if (m && *m++)
            sum = add_limb_product(sum, k, m[-1]);
        *out++ = (limb)sum & MASK;
    }
    sum = add_product(add_product(carry_of(sum), u, *x), v, *y);
    if (m)
        sum = add_limb_product(sum, k, *m);
    *out++ = (limb)sum & MASK;
    *out = (limb)carry_of(sum);
}

CB_NOINLINE void combine_whole(number out, limb u, const number f, limb v, const number g)
{
    combine(out, u, f, v, g, 0, NULL);
}

/* It adds the multiple of m that makes the sum divisible, and keeps it between -2m and m, as d and e are. */
CB_NOINLINE void combine_modular(number out, limb u, const number d, limb v, const number e, const number m,
                                 cb_word minus_inverse)
{
    const cb_word low = (cb_word)add_limb_product(add_limb_product(0, u, d[0]), v, e[0]);
    limb k = (u & sign_of(d[LIMBS - 1])) + (v & sign_of(e[LIMBS - 1]));

    k -= (limb)(((cb_word)k - cb_word_low_product(low, minus_inverse)) & MASK);
    combine(out, u, d, v, e, k, m);
}

/* a = +-a + m or +-a, as the two masks say. */
static void adjust(number a, limb negates, const number m, limb adds)
{
    limb carry = 0;

    for (uint_fast8_t i = 0; i < LIMBS; i++) {
        carry += ((a[i] ^ negates) - negates) + (m[i] & adds);
        a[i] = i < LIMBS - 1 ? carry & MASK : carry;
        carry >>= BITS;
    }
}

static void to_limbs(number out, const cb_u256 a)
{
    for (unsigned place = 0; place < 256; place += BITS) {
        const unsigned i = place / CB_WORD_BITS, shift = place % CB_WORD_BITS;
        const unsigned_limb next = i + 1 < CB_U256_WORDS ? a[i + 1] : 0;
        *out++ = (limb)((a[i] >> shift | next << 1 << (CB_WORD_BITS - 1 - shift)) & MASK);
    }
}

static void from_limbs(cb_u256 out, const number a)
{
    cb_u256_set(out, 0);
    for (unsigned place = 0; place < 256; place += BITS) {
        const unsigned i = place / CB_WORD_BITS, shift = place % CB_WORD_BITS;
        const unsigned_limb bits = (unsigned_limb)*a++;
        out[i] |= (cb_word)(bits << shift);
        if (i + 1 < CB_U256_WORDS)
            out[i + 1] |= (cb_word)(bits >> 1 >> (CB_WORD_BITS - 1 - shift));
    }
}

void cb_mod_divide(cb_u256 out, const cb_u256 a, const cb_u256 b, const cb_u256_modulus *m)
{
    const cb_word minus_inverse = cb_word_rom(&m->minus_inverse);
    number modulus, space[5];
    limb *f = space[0], *g = space[1], *d = space[2], *e = space[3], *spare = space[4];
    limb zeta = -1;

    to_limbs(e, a);
    to_limbs(g, b);
    cb_rom_copy(out, m->value, sizeof(cb_u256));
    to_limbs(modulus, out);
    for (uint_fast8_t i = 0; i < LIMBS; i++) {
        f[i] = modulus[i];
        d[i] = 0;
    }
    for (uint_fast8_t count = BATCHES; count; count--) {
        limb *const new_f = spare, *const new_d = f;
        matrix t;

        zeta = take_steps(&t, zeta, (unsigned_limb)f[0], (unsigned_limb)g[0]);
        combine_whole(new_f, t.u, f, t.v, g);
        combine_whole(g, t.q, f, t.r, g);
        combine_modular(new_d, t.u, d, t.v, e, modulus, minus_inverse);
        combine_modular(e, t.q, d, t.r, e, modulus, minus_inverse);
        spare = d;
        f = new_f;
        d = new_d;
    }
    adjust(d, 0, modulus, sign_of(d[LIMBS - 1]));
    adjust(d, sign_of(f[LIMBS - 1]), modulus, 0);
    adjust(d, 0, modulus, sign_of(d[LIMBS - 1]));
    from_limbs(out, d);
}
