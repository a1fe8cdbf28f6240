#include "p256.h"

#include <string.h>

/* The point (x / z^2, y / z^3). */
typedef struct {
    cb_u256 x, y, z;
} jacobian;

/* Times 2^256. */
static const cb_u256 one CB_ROM =
    CB_U256(0x00000000, 0xfffffffe, 0xffffffff, 0xffffffff, 0xffffffff, 0x00000000, 0x00000000, 0x00000001);

static void square_and_multiply(cb_u256 out, uint8_t squarings, const cb_u256 factor)
{
    while (squarings--)
        cb_p256_square(out, out);
    cb_p256_multiply(out, out, factor);
}

/* The power p - 2, whose bits are 32 ones, 31 zeros, a one, 96 zeros, 94 ones, and 01. */
CB_NOINLINE void invert(cb_u256 out, const cb_u256 a)
{
    cb_u256 ones30, ones32;

    cb_u256_copy(ones30, a);
    for (uint8_t ones = 1; ones < 30; ones = 2 * ones + 1) {
        cb_u256_copy(out, ones30);
        square_and_multiply(ones30, ones, out);
        if (ones < 15)
            square_and_multiply(ones30, 1, a);
    }
    cb_u256_copy(ones32, ones30);
    square_and_multiply(ones32, 1, a);
    square_and_multiply(ones32, 1, a);
    cb_u256_copy(out, ones32);
    square_and_multiply(out, 32, a);
    square_and_multiply(out, 128, ones32);
    square_and_multiply(out, 32, ones32);
    square_and_multiply(out, 30, ones30);
    square_and_multiply(out, 2, a);
}

static void to_affine(cb_p256_point *out, const jacobian *p)
{
    invert(out->y, p->z);
    cb_p256_square(out->x, out->y);
    cb_p256_multiply(out->y, out->y, out->x);
    cb_p256_multiply(out->x, out->x, p->x);
    cb_p256_multiply(out->y, out->y, p->y);
}

static void from_affine(jacobian *out, const cb_p256_point *p)
{
    cb_u256_copy(out->x, p->x);
    cb_u256_copy(out->y, p->y);
    cb_rom_copy(out->z, one, sizeof one);
}

static void copy_if(jacobian *out, const jacobian *p, cb_word condition)
{
    cb_u256_copy_if(out->x, p->x, condition);
    cb_u256_copy_if(out->y, p->y, condition);
    cb_u256_copy_if(out->z, p->z, condition);
}

CB_NOINLINE void negate_if(cb_u256 a, cb_word condition, const cb_u256_modulus *m)
{
    cb_u256 negated;

    cb_u256_set(negated, 0);
    cb_mod_subtract(negated, negated, a, m);
    cb_u256_copy_if(a, negated, condition);
}

/* With the slope m = 3(x - z^2)(x + z^2) and s = 4xy^2: x = m^2 - 2s, y = m(s - x) - 8y^4, z = 2yz. */
CB_NOINLINE void double_point(jacobian *p)
{
    cb_u256 m, s;

    cb_p256_square(m, p->z);
    cb_p256_subtract(s, p->x, m);
    cb_p256_add(m, p->x, m);
    cb_p256_multiply(s, s, m);
    cb_p256_add(m, s, s);
    cb_p256_add(m, m, s);
    cb_p256_multiply(p->z, p->z, p->y);
    cb_p256_add(p->z, p->z, p->z);
    cb_p256_square(p->y, p->y);
    cb_p256_add(p->y, p->y, p->y);
    cb_p256_multiply(s, p->x, p->y);
    cb_p256_add(s, s, s);
    cb_p256_square(p->x, m);
    cb_p256_subtract(p->x, p->x, s);
    cb_p256_subtract(p->x, p->x, s);
    cb_p256_subtract(s, s, p->x);
    cb_p256_multiply(s, s, m);
    cb_p256_square(p->y, p->y);
    cb_p256_add(p->y, p->y, p->y);
    cb_p256_subtract(p->y, s, p->y);
}

/* p += q. If they have one x, z becomes 0; and x does too if they are the same point. */
CB_NOINLINE void add_point(jacobian *p, const cb_p256_point *q)
{
    cb_u256 h, r, t;

    cb_p256_square(t, p->z);
    cb_p256_multiply(h, q->x, t);
    cb_p256_subtract(h, h, p->x);
    cb_p256_multiply(t, t, p->z);
    cb_p256_multiply(r, q->y, t);
    cb_p256_subtract(r, r, p->y);
    cb_p256_multiply(p->z, p->z, h);
    cb_p256_square(t, h);
    cb_p256_multiply(h, h, t);
    cb_p256_multiply(t, t, p->x);
    cb_p256_square(p->x, r);
    cb_p256_subtract(p->x, p->x, h);
    cb_p256_subtract(p->x, p->x, t);
    cb_p256_subtract(p->x, p->x, t);
    cb_p256_subtract(t, t, p->x);
    cb_p256_multiply(t, t, r);
    cb_p256_multiply(p->y, p->y, h);
    cb_p256_subtract(p->y, t, p->y);
}

/* The two terms of each addition are different multiples of G, whose sum is at most k. So the formula's only
 * exceptions are a digit of 0, and a sum that is still at infinity.
 */
CB_NOINLINE void comb(jacobian *p, const cb_u256 k)
{
    union {
        cb_p256_point point;
        cb_u256 numbers[2];
    } entry;
    jacobian other;

    memset(p, 0, sizeof *p);
    memset(&entry, 0, sizeof entry);
    for (uint8_t column = 64; column--;) {
        const uint8_t digit = cb_u256_comb(k, column);
        const cb_word adds = (cb_word)(digit + 15) >> 4;

        cb_u256_look_up(entry.numbers, cb_p256_comb, 2, digit);
        double_point(p);
        const cb_word is_first = cb_u256_is_zero(p->z);
        other = *p;
        add_point(&other, &entry.point);
        copy_if(p, &other, adds);
        from_affine(&other, &entry.point);
        copy_if(p, &other, adds & is_first);
    }
}

void cb_p256_multiply_base(cb_p256_point *p, const cb_u256 k)
{
    jacobian sum;

    comb(&sum, k);
    to_affine(p, &sum);
}

/* An odd scalar has digits -3, -1, 1 and 3 to the base 4, so every step adds. The two terms could have one x
 * only in the last step, for the scalars n - 2 and n - 6; but their last digits are 3 and -1, not -1 and -3.
 */
void cb_p256_multiply_point(cb_p256_point *p, const cb_u256 k)
{
    const cb_word is_even = cb_u256_bit(k, 0) ^ 1;
    cb_p256_point triple, term;
    cb_u256 odd;
    jacobian sum;

    cb_u256_copy(odd, k);
    negate_if(odd, is_even, &cb_p256_order);
    negate_if(p->y, is_even, &cb_p256_prime);
    from_affine(&sum, p);
    double_point(&sum);
    add_point(&sum, p);
    to_affine(&triple, &sum);

    for (uint8_t digit = 128; digit--;) {
        const bool is_top = digit == 127;
        const cb_word is_positive = is_top ? 1 : cb_u256_bit(odd, (uint8_t)(2 * digit + 2));
        const cb_word is_three = 1 ^ is_positive ^ cb_u256_bit(odd, (uint8_t)(2 * digit + 1));

        term = *p;
        cb_u256_copy_if(term.x, triple.x, is_three);
        cb_u256_copy_if(term.y, triple.y, is_three);
        negate_if(term.y, is_positive ^ 1, &cb_p256_prime);
        if (is_top) {
            from_affine(&sum, &term);
        } else {
            double_point(&sum);
            double_point(&sum);
            add_point(&sum, &term);
        }
    }
    to_affine(p, &sum);
}

bool cb_p256_add_base_multiple(cb_p256_point *p, const cb_u256 k)
{
    jacobian sum;

    if (cb_u256_is_zero(k))
        return true;
    comb(&sum, k);
    add_point(&sum, p);
    if (cb_u256_is_zero(sum.z)) {
        if (!cb_u256_is_zero(sum.x))
            return false;
        from_affine(&sum, p);
        double_point(&sum);
    }
    to_affine(p, &sum);
    return true;
}
