/* The multiplications of ../p256.h.
 *
 * The addition formula fails for two points with one x. With the digits of digits.h and a scalar from 1 to
 * n - 1, that can happen only in the last addition: before it, a window's sum is larger than its digit and
 * far below n, and for the comb a test rules out each earlier step.
 */
#include "curves/p256.h"
#include "divide.h"
#include "fep256.h"
#include "p256_table.h"

/* A window has 2^(WINDOW - 1) odd multiples in RAM. */
#ifdef __AVR__
enum { WINDOW = 4 };
#else
enum { WINDOW = 5 };
#endif
enum { MULTIPLES = 1 << (WINDOW - 1), DIGITS = (256 + WINDOW - 1) / WINDOW };

/* `ratio` is its z over that of the multiple before it, until all are affine. */
typedef struct {
    cb_fe x, y, ratio;
} multiple;

/* Times 2^256. */
static const cb_fe_packed one CB_ROM =
    CB_PACKED(0x00000000, 0xfffffffe, 0xffffffff, 0xffffffff, 0xffffffff, 0x00000000, 0x00000000, 0x00000001);

static void from_number(cb_fe *out, const cb_u256 a)
{
    memcpy(out->word, a, sizeof(cb_u256));
    cb_fep256_import(out);
}

CB_NOINLINE void to_number(cb_u256 out, const cb_fe *a)
{
    cb_fe number = *a;

    cb_fep256_export(&number);
    memcpy(out, number.word, sizeof(cb_u256));
    cb_mod_reduce_once(out, 0, &cb_p256_prime);
}

CB_NOINLINE cb_word is_zero(const cb_fe *a)
{
    cb_u256 number;

    to_number(number, a);
    return cb_u256_is_zero(number);
}

static void clear(cb_fe slots[P256_SLOTS])
{
    slots[ZERO] = (cb_fe){{0}};
    cb_fep256_import(&slots[ZERO]);
}

/* P = Q or -Q. */
static void start(cb_fe slots[P256_SLOTS], unsigned is_negative)
{
    slots[P_X] = slots[Q_X];
    cb_jacobian_sign(slots, is_negative);
    cb_rom_copy(slots[P_Z].word, one, sizeof one);
    cb_fep256_import(&slots[P_Z]);
}

/* An addition that is also right if it doubles. */
CB_NOINLINE void add_last(cb_fe slots[P256_SLOTS], unsigned is_negative)
{
    cb_fe choices[2][3];

    cb_jacobian_add(slots, is_negative);
    const cb_word doubles = is_zero(&slots[P_Z]) & is_zero(&slots[P_X]);
    memcpy(choices[0], &slots[P_X], sizeof choices[0]);
    start(slots, is_negative);
    cb_jacobian_double(slots, 0);
    memcpy(choices[1], &slots[P_X], sizeof choices[1]);
    for (uint8_t i = 0; i < 3; i++)
        cb_fe_look_up(&slots[P_X + i], &choices[0][i], sizeof choices[0], 2, (uint8_t)doubles);
}

/* FACTOR = 1 / z. */
CB_NOINLINE void invert_z(cb_fe slots[P256_SLOTS])
{
    cb_u256 z, quotient;

    to_number(z, &slots[P_Z]);
    cb_rom_copy(quotient, cb_p256_prime.r_squared, sizeof quotient);
    cb_mod_divide(quotient, quotient, z, &cb_p256_prime);
    from_number(&slots[FACTOR], quotient);
}

static void to_affine(cb_p256_point *out, cb_fe slots[P256_SLOTS])
{
    invert_z(slots);
    cb_jacobian_rescale(slots, 0);
    to_number(out->x, &slots[P_X]);
    to_number(out->y, &slots[P_Y]);
}

/* The signs of k if it is odd, and else of n - k. Returns 1 for the second: all digits must be negated. */
CB_NOINLINE unsigned recode(cb_signs *out, const cb_u256 k, unsigned terms)
{
    const cb_word is_odd = k[0] & 1;
    cb_u256 odd;

    cb_rom_copy(odd, cb_p256_order.value, sizeof odd);
    cb_u256_subtract(odd, odd, k);
    cb_u256_copy_if(odd, k, is_odd);
    cb_signs_of(out, odd, terms);
    return is_odd ^ 1;
}

/* P = kG */
CB_NOINLINE void comb(cb_fe slots[P256_SLOTS], const cb_u256 k)
{
    cb_signs signs;
    const unsigned negates = recode(&signs, k, CB_COMB_TERMS);

    clear(slots);
    for (uint8_t column = CB_COMB_SPACING; column--;) {
        for (uint8_t block = 0; block < CB_COMB_BLOCKS; block++) {
            const cb_digit digit = cb_comb_digit(&signs, block, column);

            for (uint8_t i = 0; i < 2; i++) {
                cb_fe_look_up_packed(&slots[Q_X + i], cb_p256_table[2 * CB_COMB_ROWS * block + i],
                                     2 * sizeof(cb_fe_packed), CB_COMB_ROWS, digit.row);
                cb_fep256_import(&slots[Q_X + i]);
            }
            if (column == CB_COMB_SPACING - 1 && block == 0)
                start(slots, digit.is_negative ^ negates);
            else if (column == 0 && block == CB_COMB_BLOCKS - 1)
                add_last(slots, digit.is_negative ^ negates);
            else
                cb_jacobian_add(slots, digit.is_negative ^ negates);
        }
        if (column)
            cb_jacobian_double(slots, 0);
    }
}

/* Q, 3Q, 5Q and so on, made affine by one inversion. */
CB_NOINLINE void list_multiples(multiple out[MULTIPLES], cb_fe slots[P256_SLOTS])
{
    out[0].x = slots[Q_X];
    out[0].y = slots[Q_Y];
    start(slots, 0);
    cb_jacobian_double(slots, 0);
    slots[Q_X] = slots[P_X];
    slots[Q_Y] = slots[P_Y];
    slots[P_X] = out[0].x;
    slots[P_Y] = out[0].y;
    slots[FACTOR] = slots[P_Z];
    cb_jacobian_rescale(slots, 0);
    for (multiple *one_of = out + 1; one_of != out + MULTIPLES; one_of++) {
        cb_jacobian_add_same_z(slots, 0);
        one_of->x = slots[P_X];
        one_of->y = slots[P_Y];
        one_of->ratio = slots[FACTOR];
    }
    invert_z(slots);
    for (multiple *one_of = out + MULTIPLES - 1; one_of != out; one_of--) {
        slots[P_X] = one_of->x;
        slots[P_Y] = one_of->y;
        cb_jacobian_rescale(slots, 0);
        one_of->x = slots[P_X];
        one_of->y = slots[P_Y];
        cb_fe_apply(cb_fep256_multiply, &slots[FACTOR], &slots[FACTOR], &one_of->ratio);
    }
}

void cb_p256_multiply_base(cb_p256_point *p, const cb_u256 k)
{
    cb_fe slots[P256_SLOTS];

    comb(slots, k);
    to_affine(p, slots);
}

void cb_p256_multiply_point(cb_p256_point *p, const cb_u256 k)
{
    cb_fe slots[P256_SLOTS];
    multiple multiples[MULTIPLES];
    cb_signs signs;
    const unsigned negates = recode(&signs, k, DIGITS * WINDOW);

    clear(slots);
    from_number(&slots[Q_X], p->x);
    from_number(&slots[Q_Y], p->y);
    list_multiples(multiples, slots);
    for (uint8_t place = DIGITS; place--;) {
        const cb_digit digit = cb_digit_at(&signs, place * WINDOW, WINDOW, 1);

        cb_fe_look_up(&slots[Q_X], &multiples->x, sizeof *multiples, MULTIPLES, digit.row);
        cb_fe_look_up(&slots[Q_Y], &multiples->y, sizeof *multiples, MULTIPLES, digit.row);
        if (place == DIGITS - 1)
            start(slots, digit.is_negative ^ negates);
        else if (place == 0)
            add_last(slots, digit.is_negative ^ negates);
        else
            cb_jacobian_add(slots, digit.is_negative ^ negates);
        for (uint8_t count = place ? WINDOW : 0; count; count--)
            cb_jacobian_double(slots, 0);
    }
    to_affine(p, slots);
}

bool cb_p256_add_base_multiple(cb_p256_point *p, const cb_u256 k)
{
    cb_fe slots[P256_SLOTS];

    if (cb_u256_is_zero(k))
        return true;
    comb(slots, k);
    from_number(&slots[Q_X], p->x);
    from_number(&slots[Q_Y], p->y);
    add_last(slots, 0);
    if (is_zero(&slots[P_Z]))
        return false;
    to_affine(p, slots);
    return true;
}
