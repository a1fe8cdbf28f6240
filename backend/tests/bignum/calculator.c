/* Entries that call the bignum library on operands from the buffer `arena`, for conftest.py.
 *
 * The arena starts with records: a length in 8 bytes, then that many bytes, padded to 8. Scratch is taken
 * from the rest, exactly as the library's macros ask, with a fence after each piece. Under AddressSanitizer
 * only the records' bytes and those pieces may be touched at all.
 */
#include <string.h>

#include "bignum/bignum.h"
#include "common/rom.h"
#include "harness.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

#ifdef __AVR__
#define ARENA_BYTES 3300
#elif defined(__thumb__)
#define ARENA_BYTES 24000
#else
#define ARENA_BYTES 400000
#endif

enum { FENCE_BYTES = 8, FENCE = 0xc3, BROKEN_FENCE = 100, NO_ROOM = 101 };

uint8_t cb_buffer_arena[ARENA_BYTES] __attribute__((aligned(8)));
cb_bn_effort cb_buffer_effort;

static uint8_t *next, *fences[4];
static uint8_t fence_count;
static size_t n; /* The limbs of the last operand. */
static cb_bn_modulus m;

#define ARGUMENT(index) cb_current.argument[index]

void cb_empty_entry(void)
{
}

static uint8_t *bytes(size_t *length)
{
    uint8_t *data = next + 8;
    ASAN_UNPOISON_MEMORY_REGION(next, 8);
    *length = next[0] | (size_t)next[1] << 8;
    ASAN_POISON_MEMORY_REGION(next, 8);
    ASAN_UNPOISON_MEMORY_REGION(data, *length);
    next = data + (*length + 7) / 8 * 8;
    return data;
}

static cb_limb *operand(void)
{
    cb_limb *limbs = (cb_limb *)bytes(&n);
    n /= sizeof *limbs;
    return limbs;
}

static cb_limb *room(size_t limbs)
{
    uint8_t *start = next, *fence = start + limbs * sizeof(cb_limb);
    next += (limbs * sizeof(cb_limb) + 7) / 8 * 8 + FENCE_BYTES;
    if (next > cb_buffer_arena + ARENA_BYTES)
        cb_status = NO_ROOM;
    ASAN_UNPOISON_MEMORY_REGION(start, fence - start + FENCE_BYTES);
    memset(fences[fence_count++] = fence, FENCE, FENCE_BYTES);
    ASAN_POISON_MEMORY_REGION(fence, FENCE_BYTES);
    return (cb_limb *)start;
}

static void run(int (*operation)(void))
{
    next = cb_buffer_arena;
    fence_count = 0;
    cb_status = 0;
    memset(&cb_buffer_effort, 0, sizeof cb_buffer_effort);
    m.multiplications = 0;
    ASAN_POISON_MEMORY_REGION(cb_buffer_arena, ARENA_BYTES);
    int status = operation();
    ASAN_UNPOISON_MEMORY_REGION(cb_buffer_arena, ARENA_BYTES);
    cb_buffer_effort.multiplications += m.multiplications;
    while (fence_count--)
        for (unsigned i = 0; i < FENCE_BYTES; i++)
            if (fences[fence_count][i] != FENCE)
                cb_status = BROKEN_FENCE;
    cb_status |= (int16_t)status;
}

#define ENTRY(name)                                                                                          \
    static int name(void);                                                                                   \
    void cb_entry_##name(void)                                                                               \
    {                                                                                                        \
        run(name);                                                                                           \
    }                                                                                                        \
    static int name(void)

ENTRY(limb_bits)
{
    return CB_BN_LIMB_BITS;
}

ENTRY(from_bytes)
{
    size_t length;
    const uint8_t *data = bytes(&length);
    cb_limb *r = operand();
    return cb_bn_from_bytes(r, n, data, length);
}

ENTRY(to_bytes)
{
    size_t length;
    uint8_t *data = bytes(&length);
    const cb_limb *a = operand();
    return cb_bn_to_bytes(data, length, a, n);
}

ENTRY(set)
{
    cb_limb *r = operand();
    cb_bn_set(r, ARGUMENT(0), n);
    return 0;
}

ENTRY(compare)
{
    const cb_limb *a = operand(), *b = operand();
    return cb_bn_compare(a, b, n);
}

ENTRY(bits)
{
    const cb_limb *a = operand();
    return cb_bn_is_zero(a, n) ? -1 : (int)cb_bn_bits(a, n);
}

ENTRY(add)
{
    cb_limb *a = operand(), *b = operand();
    return (int)cb_bn_add(a, a, b, n);
}

ENTRY(subtract)
{
    cb_limb *a = operand(), *b = operand();
    return (int)cb_bn_subtract(b, a, b, n);
}

ENTRY(increase)
{
    cb_limb amount = *operand(), *r = operand();
    return (int)cb_bn_increase(r, amount, n);
}

ENTRY(decrease)
{
    cb_limb amount = *operand(), *r = operand();
    return (int)cb_bn_decrease(r, amount, n);
}

ENTRY(multiply)
{
    cb_limb *r = operand(), *a = operand(), *b = operand();
    cb_bn_multiply(r, a, b, n, room(CB_BN_MULTIPLY_SCRATCH(n)));
    return 0;
}

ENTRY(square)
{
    cb_limb *r = operand(), *a = operand();
    cb_bn_square(r, a, n, room(CB_BN_MULTIPLY_SCRATCH(n)));
    return 0;
}

ENTRY(divide)
{
    cb_limb *quotient = operand(), *a = operand();
    size_t a_limbs = n;
    const cb_limb *divisor = operand();
    return cb_bn_divide(quotient, a, a_limbs, divisor, n);
}

ENTRY(invert)
{
    cb_limb *a = operand(), *modulus = operand();
    return cb_bn_invert(a, a, modulus, n, room(CB_BN_INVERT_SCRATCH(n)));
}

/* The modular entries end their operands with the modulus, and leave their result in the first. */
static cb_limb *scratch;

static cb_bn_status set_up(void)
{
    const cb_limb *value = operand();
    cb_limb *constants = room(CB_BN_CONSTANT_LIMBS(n));
    scratch = room(CB_BN_MOD_SCRATCH(n));
    return cb_bn_modulus_setup(&m, value, n, constants, scratch);
}

static cb_limb *entered(cb_limb *a)
{
    cb_bn_enter(a, a, &m, scratch);
    return a;
}

static int left(cb_limb *r, int status)
{
    cb_bn_leave(r, r, &m, scratch);
    return status;
}

/* The status, or 1 for a special modulus. */
ENTRY(setup)
{
    cb_bn_status status = set_up();
    return status ? status : m.special;
}

ENTRY(mod_multiply)
{
    cb_limb *a = operand(), *b = operand();
    set_up();
    cb_bn_mod_multiply(a, entered(a), entered(b), &m, scratch);
    return left(a, 0);
}

ENTRY(mod_square)
{
    cb_limb *a = operand();
    set_up();
    entered(a);
    for (uint32_t times = ARGUMENT(0); times; times--)
        cb_bn_mod_square(a, a, &m, scratch);
    return left(a, 0);
}

ENTRY(multiply_out)
{
    cb_limb *a = operand(), *b = operand();
    set_up();
    cb_bn_multiply_out(a, entered(a), b, &m, scratch);
    return 0;
}

ENTRY(mod_reduce)
{
    cb_limb *r = operand(), *a = operand();
    size_t a_limbs = n;
    set_up();
    cb_bn_mod_reduce(r, a, a_limbs, &m, scratch);
    return 0;
}

ENTRY(mod_add)
{
    cb_limb *a = operand(), *b = operand();
    set_up();
    cb_bn_mod_add(a, a, b, &m);
    return 0;
}

ENTRY(mod_subtract)
{
    cb_limb *a = operand(), *b = operand();
    set_up();
    cb_bn_mod_subtract(a, a, b, &m);
    return 0;
}

/* An exponentiation's arguments are the exponent's bits, and the window or h and v. */
#define BITS ((size_t)ARGUMENT(0))
#define WINDOW ((unsigned)ARGUMENT(1))
#define ROOMY_WINDOW(most) (WINDOW >= 1 && WINDOW <= (most) ? WINDOW : 1)

ENTRY(binary)
{
    cb_limb *a = operand(), *exponent = operand();
    set_up();
    cb_bn_power_binary(a, entered(a), exponent, BITS, &m, room(CB_BN_BINARY_SCRATCH(n)));
    return left(a, 0);
}

ENTRY(sliding)
{
    cb_limb *a = operand(), *exponent = operand();
    set_up();
    cb_limb *table = room(CB_BN_SLIDING_SCRATCH(n, ROOMY_WINDOW(8)));
    return left(a, cb_bn_power_sliding(a, entered(a), exponent, BITS, WINDOW, &m, table));
}

ENTRY(fixed)
{
    cb_limb *a = operand(), *exponent = operand();
    set_up();
    cb_limb *table = room(CB_BN_FIXED_SCRATCH(n, ROOMY_WINDOW(8)));
    return left(a, cb_bn_power_fixed(a, entered(a), exponent, BITS, WINDOW, &m, table));
}

ENTRY(joint)
{
    cb_limb *y = operand(), *s = operand(), *g = operand(), *t = operand();
    set_up();
    cb_limb *table = room(CB_BN_JOINT_SCRATCH(n, ROOMY_WINDOW(4)));
    return left(y, cb_bn_power_joint(y, entered(y), s, entered(g), t, BITS, WINDOW, &m, table));
}

ENTRY(public)
{
    cb_limb *r = operand(), *a = operand();
    uint32_t e = ARGUMENT(0);
    bool needs_table = (e - 1) & (e - 2); /* It is not 2^k + 1. */
    set_up();
    cb_bn_power_public(r, a, e, &m, needs_table ? room(CB_BN_BINARY_SCRATCH(n)) : scratch);
    return 0;
}

ENTRY(comb)
{
    cb_limb *a = operand(), *exponent = operand();
    unsigned h = WINDOW, v = (unsigned)ARGUMENT(2);
    cb_bn_comb comb;
    set_up();
    cb_limb *table = room(CB_BN_COMB_LIMBS(n, h, v)), *rest = room(CB_BN_COMB_SCRATCH(n));
    cb_bn_status status = cb_bn_comb_setup(&comb, table, entered(a), BITS, h, v, &m, rest);
    m.multiplications = 0;
    return status ? status : left(a, cb_bn_power_comb(a, &comb, exponent, &m, rest));
}

/* A 2 x 1 comb for one-limb moduli, whose forms are 2, 3 and 6. */
ENTRY(stored_comb)
{
    static const cb_limb table[] CB_ROM = {2, 3, 6};
    cb_limb *r = operand(), *exponent = operand();
    cb_bn_comb comb = {.table = table, .bits = 8, .h = 2, .v = 1, .rom = 1};
    set_up();
    return left(r, cb_bn_power_comb(r, &comb, exponent, &m, room(CB_BN_COMB_SCRATCH(n))));
}

static cb_bn_generator *seeded(void)
{
    size_t length;
    const uint8_t *seed = bytes(&length);
    cb_bn_generator *generator = (cb_bn_generator *)room(CB_BN_LIMBS(8 * sizeof *generator));
    cb_bn_seed(generator, seed);
    return generator;
}

ENTRY(draw)
{
    cb_limb *r = operand();
    cb_bn_random(r, BITS, seeded());
    return 0;
}

ENTRY(is_prime)
{
    const cb_limb *a = operand();
    cb_bn_generator *generator = seeded();
    return cb_bn_is_prime(a, n, ARGUMENT(0), generator, &cb_buffer_effort, room(CB_BN_PRIME_SCRATCH(n)));
}

ENTRY(generate_prime)
{
    cb_limb *p = operand();
    cb_bn_generator *generator = seeded();
    return cb_bn_generate_prime(p, BITS, ARGUMENT(1), ARGUMENT(2), generator, &cb_buffer_effort,
                                room(CB_BN_PRIME_SCRATCH(n)));
}
