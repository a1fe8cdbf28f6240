/* Section numbers are those of RFC 8032. The formulas are complete: they hold for any two points. */
#include "edwards.h"

typedef struct {
    cb_u256 x, y, z, t;
} point;

/* A point to add is three numbers: y + x, y - x and 2dxy. */
enum { SUM, DIFFERENCE, PRODUCT, ADDEND };

static const cb_u256 curve_d CB_ROM =
    CB_U256(0x52036cee, 0x2b6ffe73, 0x8cc74079, 0x7779e898, 0x00700a4d, 0x4141d8ab, 0x75eb4dca, 0x135978a3);
static const cb_u256 root_of_minus_one CB_ROM =
    CB_U256(0x2b832480, 0x4fc1df0b, 0x2b4d0099, 0x3dfbd7a7, 0x2f431806, 0xad2fe478, 0xc4ee1b27, 0x4a0ea0b0);

static void set_neutral(point *p)
{
    cb_u256_set(p->x, 0);
    cb_u256_set(p->y, 1);
    cb_u256_set(p->z, 1);
    cb_u256_set(p->t, 0);
}

/* The last step of both formulas in 5.1.4, with F in x and G in y. Only an addition reads t. */
static void finish(point *p, const cb_u256 e, const cb_u256 h, bool with_t)
{
    cb_f25519_multiply(p->z, p->x, p->y);
    cb_f25519_multiply(p->x, p->x, e);
    cb_f25519_multiply(p->y, p->y, h);
    if (with_t)
        cb_f25519_multiply(p->t, e, h);
}

CB_NOINLINE void double_point(point *p, bool with_t)
{
    cb_u256 e, h;

    cb_f25519_add(e, p->x, p->y);
    cb_f25519_square(e, e);
    cb_f25519_square(p->x, p->x);
    cb_f25519_square(p->y, p->y);
    cb_f25519_add(h, p->x, p->y);
    cb_f25519_subtract(e, h, e);
    cb_f25519_subtract(p->y, p->x, p->y);
    cb_f25519_square(p->z, p->z);
    cb_f25519_add(p->z, p->z, p->z);
    cb_f25519_add(p->x, p->z, p->y);
    finish(p, e, h, with_t);
}

/* `negated` is public. */
CB_NOINLINE void add_point(point *p, cb_u256 q[ADDEND], bool negated, bool with_t)
{
    cb_u256 e, h;

    cb_f25519_add(h, p->y, p->x);
    cb_f25519_subtract(p->x, p->y, p->x);
    cb_f25519_multiply(h, h, q[negated ? DIFFERENCE : SUM]);
    cb_f25519_multiply(p->x, p->x, q[negated ? SUM : DIFFERENCE]);
    cb_f25519_subtract(e, h, p->x);
    cb_f25519_add(h, h, p->x);
    cb_f25519_multiply(p->t, p->t, q[PRODUCT]);
    cb_f25519_add(p->z, p->z, p->z);
    cb_f25519_subtract(negated ? p->y : p->x, p->z, p->t);
    cb_f25519_add(negated ? p->x : p->y, p->z, p->t);
    finish(p, e, h, with_t);
}

CB_NOINLINE void add_comb_column(point *p, const cb_u256 s, uint8_t column)
{
    cb_u256 q[ADDEND];

    cb_u256_set(q[SUM], 1);
    cb_u256_set(q[DIFFERENCE], 1);
    cb_u256_set(q[PRODUCT], 0);
    cb_u256_look_up(q, cb_edwards_comb, ADDEND, cb_u256_comb(s, column));
    add_point(p, q, false, false);
}

/* 5.1.2 */
static void encode(uint8_t out[32], point *p)
{
    cb_f25519_invert(p->z, p->z);
    cb_f25519_multiply(p->x, p->x, p->z);
    cb_f25519_multiply(p->y, p->y, p->z);
    cb_f25519_reduce(p->x);
    cb_f25519_reduce(p->y);
    cb_u256_store_le(out, p->y);
    out[31] |= (uint8_t)(p->x[0] << 7);
}

static bool is_zero(cb_u256 a)
{
    cb_f25519_reduce(a);
    return cb_u256_is_zero(a);
}

/* 5.1.3. It leaves x = 0 with a sign to the caller, who refuses both of those points for their order. */
CB_NOINLINE bool decode(point *p, const uint8_t in[32])
{
    // cppcheck-suppress ctuuninitvar ; Only their addresses are taken.
    cb_word *u = p->z, *v = p->t;
    cb_u256 w;

    cb_u256_load_le(p->y, in);
    p->y[CB_U256_WORDS - 1] &= (cb_word)-1 >> 1;
    cb_u256_copy(w, p->y);
    cb_u256_add_small(w, 19);
    if (cb_u256_bit(w, 255))
        return false;

    cb_f25519_square(u, p->y);
    cb_rom_copy(v, curve_d, sizeof curve_d);
    cb_f25519_multiply(v, v, u);
    cb_u256_set(w, 1);
    cb_f25519_subtract(u, u, w);
    cb_f25519_add(v, v, w);

    /* u (uv)^((p - 5) / 8) is a root of u / v or of -u / v, if either has one. */
    cb_f25519_multiply(w, u, v);
    cb_f25519_root_power(p->x, w);
    cb_f25519_multiply(p->x, p->x, u);
    cb_f25519_square(w, p->x);
    cb_f25519_multiply(v, v, w);
    cb_f25519_subtract(w, v, u);
    if (!is_zero(w)) {
        cb_f25519_add(w, v, u);
        if (!is_zero(w))
            return false;
        cb_rom_copy(w, root_of_minus_one, sizeof w);
        cb_f25519_multiply(p->x, p->x, w);
    }
    cb_f25519_reduce(p->x);
    if ((p->x[0] & 1) != in[31] >> 7) {
        cb_u256_set(w, 0);
        cb_f25519_subtract(p->x, w, p->x);
    }
    cb_u256_set(p->z, 1);
    cb_f25519_multiply(p->t, p->x, p->y);
    return true;
}

void cb_edwards_multiply_base(uint8_t out[32], const cb_u256 s)
{
    point p;

    set_neutral(&p);
    for (uint8_t column = 64; column--;) {
        double_point(&p, true);
        add_comb_column(&p, s, column);
    }
    encode(out, &p);
}

bool cb_edwards_combine(uint8_t out[32], const cb_u256 s, const cb_u256 k, const uint8_t encoded_a[32])
{
    cb_u256 a[ADDEND], triple;
    point p;

    if (!decode(&p, encoded_a))
        return false;
    cb_f25519_add(a[SUM], p.y, p.x);
    cb_f25519_subtract(a[DIFFERENCE], p.y, p.x);
    cb_rom_copy(a[PRODUCT], curve_d, sizeof curve_d);
    cb_f25519_multiply(a[PRODUCT], a[PRODUCT], p.t);
    cb_f25519_add(a[PRODUCT], a[PRODUCT], a[PRODUCT]);

    /* Under a key of small order, anyone can make a signature: all zeros is one. */
    double_point(&p, false);
    double_point(&p, false);
    if (is_zero(p.x))
        return false;

    /* Digit i of the non-adjacent form of k is the difference of 3k and k at bit i + 1. */
    cb_u256_add(triple, k, k);
    cb_u256_add(triple, triple, k);
    set_neutral(&p);
    for (uint8_t place = 254; place--;) {
        const bool bit = cb_u256_bit(k, place + 1), adds = bit != cb_u256_bit(triple, place + 1);
        const bool combs = place < 64;
        double_point(&p, adds || combs);
        if (adds)
            add_point(&p, a, !bit, combs);
        if (combs)
            add_comb_column(&p, s, place);
    }
    encode(out, &p);
    return true;
}
