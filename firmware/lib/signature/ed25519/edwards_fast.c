/* edwards.h over curves/fast. Section numbers are those of RFC 8032. */
#include "curves/fast/edwards_comb.h"
#include "edwards.h"

/* Verifying keeps 2^(WINDOW - 2) odd multiples of the public key in RAM. */
#ifdef __AVR__
enum { WINDOW = 4 };
#else
enum { WINDOW = 5 };
#endif
enum { MULTIPLES = 1 << (WINDOW - 2), PLACES = 254 };

typedef struct {
    cb_fe slot[Q_SCALE - Q_SUM + 1];
} addend;

static const cb_fe_packed curve_d CB_ROM =
    CB_PACKED(0x52036cee, 0x2b6ffe73, 0x8cc74079, 0x7779e898, 0x00700a4d, 0x4141d8ab, 0x75eb4dca, 0x135978a3);
static const cb_fe_packed root_of_minus_one CB_ROM =
    CB_PACKED(0x2b832480, 0x4fc1df0b, 0x2b4d0099, 0x3dfbd7a7, 0x2f431806, 0xad2fe478, 0xc4ee1b27, 0x4a0ea0b0);

#define add(out, a, b) cb_fe_apply(cb_fe25519_add, out, a, b)
#define subtract(out, a, b) cb_fe_apply(cb_fe25519_subtract, out, a, b)
#define multiply(out, a, b) cb_fe_apply(cb_fe25519_multiply, out, a, b)

static void load_constant(cb_fe *out, const cb_fe_packed constant)
{
    cb_rom_copy(out->word, constant, sizeof(cb_fe_packed));
    cb_fe25519_import(out);
}

CB_NOINLINE bool is_zero(const cb_fe *a)
{
    cb_u256 number;

    cb_fe25519_reduce(number, a);
    return cb_u256_is_zero(number);
}

/* 5.1.2 */
CB_NOINLINE void encode(uint8_t out[32], cb_fe slots[EDWARDS_SLOTS])
{
    cb_u256 number;

    cb_fe25519_set(&slots[T_0], 1);
    cb_fe25519_divide(number, &slots[T_0], &slots[P_Z]);
    cb_u256_store_le(out, number);
    cb_fe25519_load(&slots[T_0], out);
    multiply(&slots[P_X], &slots[P_X], &slots[T_0]);
    multiply(&slots[P_Y], &slots[P_Y], &slots[T_0]);
    cb_fe25519_reduce(number, &slots[P_Y]);
    cb_u256_store_le(out, number);
    cb_fe25519_reduce(number, &slots[P_X]);
    out[31] |= (uint8_t)(number[0] << 7);
}

static void square_and_multiply(cb_fe slots[RIGHT + 1], uint8_t squarings, const cb_fe *factor)
{
    slots[RIGHT] = *factor;
    while (squarings--)
        cb_fe25519_square(slots, 0);
    cb_fe25519_multiply(slots, 0);
}

/* The power (p - 5) / 8 is 250 ones, and then 01. A run of ones is doubled or lengthened by each bit of 250.
 */
CB_NOINLINE void root_power(cb_fe *a)
{
    enum { ONES = 250 };
    cb_fe slots[RIGHT + 1];

    slots[LEFT] = *a;
    for (uint8_t place = 7; place; place--) {
        square_and_multiply(slots, ONES >> place, &slots[LEFT]);
        if (ONES >> (place - 1) & 1)
            square_and_multiply(slots, 1, a);
    }
    square_and_multiply(slots, 2, a);
    *a = slots[LEFT];
}

/* 5.1.3. It leaves x = 0 with a sign to the caller, who refuses both of those points for their order. */
CB_NOINLINE bool decode(cb_fe slots[EDWARDS_SLOTS], const uint8_t in[32])
{
    cb_fe *x = &slots[P_X], *y = &slots[P_Y], *one = &slots[P_Z];
    cb_fe *u = &slots[P_E], *v = &slots[P_H], *w = &slots[T_0];
    cb_u256 number;

    cb_u256_load_le(number, in);
    number[CB_U256_WORDS - 1] &= (cb_word)-1 >> 1;
    if (!cb_mod_is_reduced(number, &cb_fe25519_prime))
        return false;
    cb_fe25519_load(y, in);
    cb_fe25519_set(one, 1);
    multiply(u, y, y);
    load_constant(v, curve_d);
    multiply(v, v, u);
    subtract(u, u, one);
    add(v, v, one);

    /* u (uv)^((p - 5) / 8) is a root of u / v or of -u / v, if either has one. */
    multiply(x, u, v);
    root_power(x);
    multiply(x, x, u);
    multiply(w, x, x);
    multiply(v, v, w);
    subtract(w, v, u);
    if (!is_zero(w)) {
        add(w, v, u);
        if (!is_zero(w))
            return false;
        load_constant(u, root_of_minus_one);
        multiply(x, x, u);
    }
    cb_fe25519_reduce(number, x);
    if ((number[0] & 1) != in[31] >> 7)
        subtract(x, w, x); /* Here w is 0. */
    slots[P_E] = *x;
    slots[P_H] = *y;
    return true;
}

static void to_addend(addend *out, cb_fe slots[EDWARDS_SLOTS], const cb_fe *twice_d)
{
    slots[T_0] = *twice_d;
    cb_edwards_to_addend(slots, 0);
    memcpy(out, &slots[Q_SUM], sizeof *out);
}

static void add_multiple(cb_fe slots[EDWARDS_SLOTS], const addend *q, bool is_negative)
{
    for (uint8_t i = 0; i <= Q_SCALE - Q_SUM; i++)
        slots[Q_SUM + i] = q->slot[i];
    cb_edwards_scale(slots, 0);
    cb_edwards_add(slots, is_negative);
}

/* P, 3P, 5P and so on. False if P has a small order: under such a key, anyone can make a signature. */
CB_NOINLINE bool list_multiples(addend out[MULTIPLES], cb_fe slots[EDWARDS_SLOTS])
{
    addend *twice = &out[MULTIPLES - 1];
    cb_fe twice_d;

    load_constant(&twice_d, curve_d);
    add(&twice_d, &twice_d, &twice_d);
    to_addend(&out[0], slots, &twice_d);
    cb_edwards_double(slots, 0);
    /* 4P has x = 0 if 2P has x = 0 or y = 0. */
    if (is_zero(&slots[P_X]) || is_zero(&slots[P_Y]))
        return false;
    to_addend(twice, slots, &twice_d);
    for (uint8_t i = 1; i < MULTIPLES; i++) {
        add_multiple(slots, i == 1 ? &out[0] : twice, false);
        to_addend(&out[i], slots, &twice_d);
    }
    return true;
}

/* The non-adjacent form of a k below 2^253: each digit is 0 or odd, and below 2^(WINDOW - 1) in size. */
CB_NOINLINE void recode(int8_t digits[PLACES], const cb_u256 k)
{
    uint8_t bytes[33] = {0};
    unsigned carry = 0;

    cb_u256_store_le(bytes, k);
    memset(digits, 0, PLACES);
    for (unsigned place = 0; place < PLACES; place++) {
        const unsigned window = (cb_load16_le(bytes + place / 8) >> place % 8) % (1 << WINDOW) + carry;
        if (window % 2) {
            carry = window >> (WINDOW - 1);
            digits[place] = (int8_t)((int)window - (int)(carry << WINDOW));
            place += WINDOW - 1;
        }
    }
}

/* The scalar is public, so it reads only the rows that it needs. */
CB_NOINLINE void add_comb_column(cb_fe slots[EDWARDS_SLOTS], const cb_signs *signs, uint8_t column)
{
    for (uint8_t block = 0; block < CB_COMB_BLOCKS; block++) {
        const cb_digit digit = cb_comb_digit(signs, block, column);

        for (uint8_t i = 0; i < 3; i++)
            load_constant(&slots[Q_SUM + i], cb_edwards_table[3 * (CB_COMB_ROWS * block + digit.row) + i]);
        cb_edwards_add(slots, digit.is_negative);
    }
}

void cb_edwards_multiply_base(uint8_t out[32], const cb_u256 s)
{
    cb_fe slots[EDWARDS_SLOTS];

    cb_edwards_comb_multiply(slots, s);
    encode(out, slots);
}

bool cb_edwards_combine(uint8_t out[32], const cb_u256 s, const cb_u256 k, const uint8_t encoded_a[32])
{
    cb_fe slots[EDWARDS_SLOTS];
    addend multiples[MULTIPLES];
    int8_t digits[PLACES];
    cb_signs signs;

    if (!decode(slots, encoded_a) || !list_multiples(multiples, slots))
        return false;
    recode(digits, k);
    cb_edwards_signs_of(&signs, s);
    cb_edwards_clear(slots);
    for (uint8_t place = PLACES; place--;) {
        const int8_t digit = digits[place];

        if (digit)
            add_multiple(slots, &multiples[(digit < 0 ? -digit : digit) / 2], digit > 0);
        if (place < CB_COMB_SPACING)
            add_comb_column(slots, &signs, place);
        if (place)
            cb_edwards_double(slots, 0);
    }
    encode(out, slots);
    return true;
}
