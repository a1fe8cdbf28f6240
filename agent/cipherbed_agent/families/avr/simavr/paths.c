#include "paths.h"

#include "decode.h"

enum { MAX_PATHS = 16, MAX_STEPS = 1000 };

typedef struct {
    struct path {
        uint32_t pc, cycles;
    } path[MAX_PATHS];
    unsigned count;
} paths;

/* Paths that reach one address in the same cycle are one from there on. False if there is no room. */
static bool add(paths *open, uint32_t pc, uint32_t cycles)
{
    for (unsigned i = 0; i < open->count; i++)
        if (open->path[i].pc == pc && open->path[i].cycles == cycles)
            return true;
    if (open->count == MAX_PATHS)
        return false;
    open->path[open->count++] = (struct path){pc, cycles};
    return true;
}

static bool advance(const avr_t *avr, paths *open, struct path from)
{
    if (from.pc > avr->flashend)
        return false;
    const instruction one = decode(avr, from.pc);
    uint32_t next = from.pc + one.bytes, cycles = from.cycles + one.cycles;

    if (one.operation == OP_JUMP)
        return !one.pointer && add(open, (uint32_t)one.constant, cycles);
    if (one.operation == OP_BRANCH && !add(open, (uint32_t)one.constant, cycles + 1))
        return false;
    if (one.operation == OP_SKIP_IF_EQUAL || one.operation == OP_SKIP_ON_BIT) {
        uint32_t skipped = decode(avr, next).bytes;
        if (!add(open, next + skipped, cycles + skipped / 2))
            return false;
    }
    return one.operation < OP_CALL && add(open, next, cycles);
}

uint32_t paths_meet(const avr_t *avr, uint32_t pc)
{
    paths open = {.path = {{pc, 0}}, .count = 1};
    for (unsigned steps = 0; steps < MAX_STEPS; steps++) {
        unsigned earliest = 0;
        for (unsigned i = 1; i < open.count; i++)
            if (open.path[i].cycles < open.path[earliest].cycles)
                earliest = i;
        struct path from = open.path[earliest];
        open.path[earliest] = open.path[--open.count];
        if (!advance(avr, &open, from))
            return 0;
        if (open.count == 1)
            return open.path[0].pc;
    }
    return 0;
}
