/* Entries for test_fields.py. They take numbers from the buffer `numbers`, and leave their results there. */
#include "curves/fast/divide.h"
#include "harness.h"

#ifdef FIELD_P256
#include "curves/fast/fep256.h"
#include "curves/p256.h"
#define import cb_fep256_import
#define export cb_fep256_export
#define FORMULAS                                                                                             \
    cb_fep256_subtract, cb_fep256_multiply, cb_jacobian_double, cb_jacobian_add, cb_jacobian_add_same_z
#define MODULI &cb_p256_prime, &cb_p256_order
#else
#include "curves/fast/fe25519.h"
#define import cb_fe25519_import
#define export cb_fe25519_export
#define FORMULAS cb_fe25519_subtract, cb_fe25519_multiply, cb_fe25519_add, cb_fe25519_square, cb_ladder_step
#define MODULI &cb_fe25519_prime
#endif

enum { SLOTS = 11 };

cb_fe_packed cb_buffer_numbers[SLOTS];

void cb_empty_entry(void)
{
}

/* Its arguments are the formula, its condition, and how often to run it. */
void cb_entry_formula(void)
{
    static cb_formula *const formulas[] = {FORMULAS};
    cb_fe slots[SLOTS];

    for (uint8_t i = 0; i < SLOTS; i++) {
        memcpy(slots[i].word, cb_buffer_numbers[i], sizeof(cb_fe_packed));
        import(&slots[i]);
    }
    for (uint32_t count = cb_current.argument[2]; count; count--)
        formulas[cb_current.argument[0]](slots, (unsigned)cb_current.argument[1]);
    for (uint8_t i = 0; i < SLOTS; i++) {
        export(&slots[i]);
        memcpy(cb_buffer_numbers[i], slots[i].word, sizeof(cb_fe_packed));
    }
}

/* Its argument is the modulus. */
void cb_entry_divide(void)
{
    static const cb_u256_modulus *const moduli[] = {MODULI};
    cb_u256 pair[2];

    memcpy(pair, cb_buffer_numbers, sizeof pair);
    cb_mod_divide(pair[0], pair[0], pair[1], moduli[cb_current.argument[0]]);
    memcpy(cb_buffer_numbers, pair, sizeof pair);
}
