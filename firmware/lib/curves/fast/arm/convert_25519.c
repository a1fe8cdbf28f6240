#include "curves/fast/fe25519.h"
#include "limbs.h"

void cb_fe25519_import(cb_fe *a)
{
    to_limbs(a, 0, cb_fe25519_subtract);
}

/* 2^256 is 38. After a second carry the number is small, so there is no third. */
void cb_fe25519_export(cb_fe *a)
{
    const uint32_t carry = cb_u256_add_small(a->word, cb_mul32(from_limbs(a), 38));
    a->word[0] += 38 & cb_word_mask(carry);
}
