#include "timing.h"

static bool moves_many(const instruction *one)
{
    return one->type == LOAD_MANY || one->type == STORE_MANY;
}

static unsigned registers_moved(const instruction *one)
{
    return (unsigned)__builtin_popcountll(one->type == LOAD_MANY ? one->writes : one->reads);
}

static unsigned m0_plus_instruction(uint32_t pc, const instruction *one, bool runs)
{
    (void)pc, (void)runs;
    if (moves_many(one))
        return 1 + registers_moved(one);
    if (one->size == 4)
        return one->type == BRANCH ? 2 : 3;
    return one->type == LOAD || one->type == STORE ? 2 : 1;
}

static unsigned m0_plus_jump(const instruction *from, uint32_t to, const instruction *target)
{
    (void)to, (void)target;
    return from->type == LOAD_MANY ? 2 : 1;
}

const cycle_model M0_PLUS_MODEL = {m0_plus_instruction, m0_plus_jump};

/* What the last instruction has left in an M4's pipeline. */
typedef struct {
    uint64_t written;
    bool loaded, stored; /* one register */
    bool was_narrow;
    unsigned unaligned_run; /* of wide instructions that each need two fetches */
} pipeline;

static pipeline last;

static unsigned m4_transfer(const instruction *one)
{
    const bool waits_for_address = last.written & (mask_of(one->n) | mask_of(one->m));
    if (moves_many(one))
        return 1 + registers_moved(one) + waits_for_address;
    if (one->d2 != NONE)
        return 3 + waits_for_address;
    /* An access sends its address while the load before it gets its data. */
    const unsigned alone = one->type == LOAD || one->m != NONE || one->uses_fpu ? 2 : 1;
    if (last.loaded)
        return alone - !waits_for_address;
    return alone + (waits_for_address || (last.stored && one->type == LOAD));
}

static unsigned m4_instruction(uint32_t pc, const instruction *one, bool runs)
{
    const bool transfers = runs && one->type >= LOAD && one->type <= STORE_MANY;
    const bool moves_one = transfers && !moves_many(one) && one->d2 == NONE;
    unsigned cycles = transfers ? m4_transfer(one) : runs ? 1u + one->extra_cycles : 1;
    if (one->type == IF_THEN && last.was_narrow)
        cycles = 0;

    unsigned run = one->size == 4 && pc % 4 && cycles <= 1 ? last.unaligned_run + 1 : 0;
    if (run == 3) {
        cycles++;
        run = 0;
    }
    last = (pipeline){
        .written = runs ? one->writes : 0,
        .loaded = moves_one && one->type == LOAD,
        .stored = moves_one && one->type == STORE,
        .was_narrow = one->size == 2,
        .unaligned_run = run,
    };
    return cycles;
}

static unsigned m4_jump(const instruction *from, uint32_t to, const instruction *target)
{
    const bool is_direct = from->type == BRANCH || from->type == COMPARE_BRANCH;
    const bool loads_pc = from->type == LOAD || from->type == LOAD_MANY;
    last = (pipeline){0};
    return (is_direct ? 1u : loads_pc ? 3u : 2u) + (target->size == 4 && to % 4);
}

const cycle_model M4_MODEL = {m4_instruction, m4_jump};

/* It finds four bits of the quotient in a cycle, and skips the leading zeros. */
unsigned division_cycles(uint32_t dividend, uint32_t divisor, bool is_signed)
{
    if (is_signed) {
        dividend = bit(dividend, 31) ? -dividend : dividend;
        divisor = bit(divisor, 31) ? -divisor : divisor;
    }
    if (!dividend || !divisor)
        return 1;
    const int places = __builtin_clz(divisor) - __builtin_clz(dividend);
    return places < 0 ? 2 : 4 + (unsigned)places / 4;
}

/* The bus makes it as two or three aligned accesses. */
unsigned unaligned_cycles(uint32_t address, unsigned bytes)
{
    return bytes == 4 && address % 2 ? 2 : 1;
}
