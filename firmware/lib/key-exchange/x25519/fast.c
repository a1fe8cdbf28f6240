/* RFC 7748, section 5, over curves/fast. */
#include "curves/fast/edwards_comb.h"
#include "x25519.h"

/* Bit 254 of the scalar counts as 1, and bits 2 to 0 as 0: those steps only double. */
int cb_x25519_exchange(uint8_t shared[32], const uint8_t secret_key[32], const uint8_t peer_key[32])
{
    cb_fe slots[LADDER_SLOTS];
    cb_u256 u;
    unsigned last = 1;

    cb_fe25519_load(&slots[BASE], peer_key);
    cb_fe25519_set(&slots[P_Z], 1);
    slots[P_X] = slots[Q_X] = slots[BASE];
    slots[Q_Z] = slots[P_Z];
    cb_ladder_double(slots, 0);
    for (unsigned place = 253; place >= 3; place--) {
        const unsigned bit = secret_key[place / 8] >> place % 8 & 1;
        cb_ladder_step(slots, bit ^ last);
        last = bit;
    }
    cb_ladder_double(slots, last);
    cb_ladder_double(slots, 0);
    cb_ladder_double(slots, 0);
    cb_fe25519_divide(u, &slots[P_X], &slots[P_Z]);
    cb_u256_store_le(shared, u);
    return -(int)cb_u256_is_zero(u);
}

#if defined(__AVR__) && !defined(__AVR_HAVE_ELPM__)

/* This chip has 64 KB of flash or less, and the comb would take 9 KB. */
int cb_x25519_keygen(uint8_t public_key[32], const uint8_t secret_key[32])
{
    uint8_t base[32];

    memset(base, 0, sizeof base);
    base[0] = 9;
    cb_x25519_exchange(public_key, secret_key, base);
    return 0;
}

#else

/* The Edwards form has a comb, and u = (1 + y) / (1 - y) maps its base point to this one (section 4.1). */
int cb_x25519_keygen(uint8_t public_key[32], const uint8_t secret_key[32])
{
    const cb_word bit_254 = (cb_word)1 << (CB_WORD_BITS - 2);
    cb_fe slots[EDWARDS_SLOTS];
    cb_u256 number;

    cb_u256_load_le(number, secret_key);
    number[0] &= (cb_word)~7;
    number[CB_U256_WORDS - 1] = (number[CB_U256_WORDS - 1] & (bit_254 - 1)) | bit_254;
    cb_edwards_comb_multiply(slots, number);
    cb_fe_apply(cb_fe25519_add, &slots[P_X], &slots[P_Z], &slots[P_Y]);
    cb_fe_apply(cb_fe25519_subtract, &slots[P_Z], &slots[P_Z], &slots[P_Y]);
    cb_fe25519_divide(number, &slots[P_X], &slots[P_Z]);
    cb_u256_store_le(public_key, number);
    return 0;
}

#endif
