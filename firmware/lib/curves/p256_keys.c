/* The constants of P-256, and its keys as bytes. */
#include <string.h>

#include "common/declassify.h"
#include "p256.h"

const cb_u256_modulus cb_p256_prime CB_ROM = {
    CB_U256(0xffffffff, 0x00000001, 0x00000000, 0x00000000, 0x00000000, 0xffffffff, 0xffffffff, 0xffffffff),
    CB_U256(0x00000004, 0xfffffffd, 0xffffffff, 0xfffffffe, 0xfffffffb, 0xffffffff, 0x00000000, 0x00000003),
    (cb_word)0x00000001,
};

const cb_u256_modulus cb_p256_order CB_ROM = {
    CB_U256(0xffffffff, 0x00000000, 0xffffffff, 0xffffffff, 0xbce6faad, 0xa7179e84, 0xf3b9cac2, 0xfc632551),
    CB_U256(0x66e12d94, 0xf3d95620, 0x2845b239, 0x2b6bec59, 0x4699799c, 0x49bd6fa6, 0x83244c95, 0xbe79eea2),
    (cb_word)0xee00bc4f,
};

/* Times 2^256. */
static const cb_u256 curve_b CB_ROM =
    CB_U256(0xdc30061d, 0x04874834, 0xe5a220ab, 0xf7212ed6, 0xacf005cd, 0x78843090, 0xd89cdf62, 0x29c4bddf);

bool cb_p256_load_scalar(cb_u256 k, const uint8_t in[32])
{
    cb_u256_load_be(k, in);
    uint8_t is_valid = (uint8_t)(cb_mod_is_reduced(k, &cb_p256_order) & (cb_u256_is_zero(k) ^ 1));
    CB_DECLASSIFY(&is_valid, sizeof is_valid);
    return is_valid;
}

static bool load_coordinate(cb_u256 out, const uint8_t in[32])
{
    cb_u256 r_squared;

    cb_u256_load_be(out, in);
    if (!cb_mod_is_reduced(out, &cb_p256_prime))
        return false;
    cb_rom_copy(r_squared, cb_p256_prime.r_squared, sizeof r_squared);
    cb_p256_multiply(out, out, r_squared);
    return true;
}

/* y^2 = x^3 - 3x + b */
bool cb_p256_load_point(cb_p256_point *p, const uint8_t in[64])
{
    cb_u256 sum, term;

    if (!load_coordinate(p->x, in) || !load_coordinate(p->y, in + 32))
        return false;
    cb_p256_square(sum, p->x);
    cb_p256_multiply(sum, sum, p->x);
    for (uint8_t count = 3; count; count--)
        cb_p256_subtract(sum, sum, p->x);
    cb_rom_copy(term, curve_b, sizeof term);
    cb_p256_add(sum, sum, term);
    cb_p256_square(term, p->y);
    cb_p256_subtract(sum, sum, term);
    return cb_u256_is_zero(sum);
}

void cb_p256_to_number(cb_u256 coordinate)
{
    cb_u256 plain_one;

    cb_u256_set(plain_one, 1);
    cb_p256_multiply(coordinate, coordinate, plain_one);
}

int cb_p256_public_key(uint8_t public_key[64], const uint8_t secret_key[32])
{
    cb_p256_point p;
    cb_u256 k;

    if (!cb_p256_load_scalar(k, secret_key)) {
        memset(public_key, 0, 64);
        return -1;
    }
    cb_p256_multiply_base(&p, k);
    cb_p256_to_number(p.x);
    cb_p256_to_number(p.y);
    cb_u256_store_be(public_key, p.x);
    cb_u256_store_be(public_key + 32, p.y);
    return 0;
}
