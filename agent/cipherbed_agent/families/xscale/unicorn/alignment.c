#include "alignment.h"

#include "fault.h"
#include "timing.h"

/* Unicorn walks its list of hooks at every hooked instruction, so the list is kept short. */
enum { MAX_RANGES = 12 };

static image program;

/* LDRD and STRD reach the memory hook as two words. This marks the first of them. */
static bool doubleword_next;

static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
    (void)uc, (void)size, (void)unused;
    uint64_t index = (address - program.code_start) / 4;
    doubleword_next = index < program.code_words && is_doubleword(program.code[index]);
}

void alignment_check(uc_engine *uc, uc_mem_type type, uint32_t address, int size)
{
    if (address & (unsigned)(size - 1))
        fault_raise(uc, GUEST_SIGBUS, address,
                    "an unaligned %s of %d bytes at 0x%x, which a PXA255 gets wrong",
                    type == UC_MEM_WRITE ? "write" : "read", size, address);
}

static void on_access(uc_engine *uc, uc_mem_type type, uint64_t address, int size, int64_t value,
                      void *unused)
{
    (void)value, (void)unused;
    alignment_check(uc, type, (uint32_t)address, doubleword_next ? 8 : size);
    doubleword_next = false;
}

/* Count the ranges that cover every LDRD and STRD, joined where less than `gap` words apart; hook them if
 * there is a `uc`. A range takes in the next instruction too, which clears the mark after a failed condition.
 */
static unsigned cover_doublewords(uc_engine *uc, uint32_t gap)
{
    unsigned ranges = 0;
    for (uint32_t first = 0; first < program.code_words; first++) {
        if (!is_doubleword(program.code[first]))
            continue;
        uint32_t last = first;
        for (uint32_t i = first; i < program.code_words && i - last <= gap; i++)
            if (is_doubleword(program.code[i]))
                last = i;
        uc_hook hook;
        if (uc)
            require(uc_hook_add(uc, &hook, UC_HOOK_CODE, on_instruction, NULL, program.code_start + 4 * first,
                                program.code_start + 4 * (last + 1)));
        ranges++;
        first = last;
    }
    return ranges;
}

void alignment_attach(uc_engine *uc, const image *loaded)
{
    uc_hook hook;
    uint32_t gap = 2;
    program = *loaded;
    while (cover_doublewords(NULL, gap) > MAX_RANGES)
        gap *= 2;
    cover_doublewords(uc, gap);
    require(uc_hook_add(uc, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, NULL, 1, 0));
}
