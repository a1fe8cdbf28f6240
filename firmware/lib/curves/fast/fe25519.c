#include "fe25519.h"

#include "divide.h"

const cb_u256_modulus cb_fe25519_prime CB_ROM = {
    CB_U256(0x7fffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffed),
    CB_U256(0, 0, 0, 0, 0, 0, 0, 38 * 38),
    (cb_word)0x286bca1b,
};

void cb_fe25519_set(cb_fe *out, uint8_t small)
{
    *out = (cb_fe){{small}};
    cb_fe25519_import(out);
}

void cb_fe25519_load(cb_fe *out, const uint8_t in[32])
{
    for (uint8_t i = 0; i < 8; i++)
        out->word[i] = cb_load32_le(in + 4 * i);
    out->word[7] &= 0x7fffffff;
    cb_fe25519_import(out);
}

void cb_fe25519_reduce(cb_u256 out, const cb_fe *a)
{
    cb_fe number = *a;

    cb_fe25519_export(&number);
    memcpy(out, number.word, sizeof(cb_u256));
    cb_mod_reduce_once(out, 0, &cb_fe25519_prime);
    cb_mod_reduce_once(out, 0, &cb_fe25519_prime);
}

void cb_fe25519_divide(cb_u256 out, const cb_fe *a, const cb_fe *b)
{
    cb_u256 divisor;

    cb_fe25519_reduce(out, a);
    cb_fe25519_reduce(divisor, b);
    cb_mod_divide(out, out, divisor, &cb_fe25519_prime);
}
