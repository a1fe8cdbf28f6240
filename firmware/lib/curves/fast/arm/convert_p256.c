#include "curves/fast/fep256.h"
#include "curves/p256_field.h"
#include "limbs.h"

void cb_fep256_import(cb_fe *a)
{
    to_limbs(a, 5, cb_fep256_subtract);
}

/* Montgomery's product with 2^256 divides by 2^5. What then lies above 2^256 is folded back. */
void cb_fep256_export(cb_fe *a)
{
    static const cb_u256 wrap = CB_U256(0, 0xfffffffe, 0xffffffff, 0xffffffff, 0xffffffff, 0, 0, 1);
    cb_fe factor = {{[7] = (uint32_t)1 << (251 - 224)}};

    cb_fep256_import(&factor);
    cb_fe_apply(cb_fep256_multiply, a, a, &factor);
    cb_mod_reduce_once(a->word, cb_u256_multiply_add(a->word, wrap, from_limbs(a)), &cb_p256_prime);
}
