#include "timing.h"

enum { PC = 15, ALWAYS = 14, UNCONDITIONAL = 15 };
enum { LOAD_LATENCY = 3, BRANCH_PENALTY = 4 };

/* A scoreboard. Every time is a cycle, counted from the start of the stretch. */
typedef struct {
    uint32_t now; /* when the current instruction issues */
    uint32_t ready[16];
    uint32_t ready_to_shift[16];
    uint32_t multiplier_free, memory_free;
    flow flow;
    uint8_t penalty;
} pipeline;

static bool bit(uint32_t word, unsigned place)
{
    return word >> place & 1;
}

static unsigned register_at(uint32_t word, unsigned place)
{
    return word >> place & 15;
}

static void wait_until(pipeline *p, uint32_t cycle)
{
    if (cycle > p->now)
        p->now = cycle;
}

static void use(pipeline *p, unsigned source)
{
    wait_until(p, p->ready[source % 16]);
}

static void produce(pipeline *p, unsigned target, uint32_t latency)
{
    p->ready[target % 16] = p->ready_to_shift[target % 16] = p->now + latency;
}

static void branch(pipeline *p, flow kind, uint32_t cycles_not_taken, uint32_t cycles_taken)
{
    p->flow = kind;
    p->penalty = (uint8_t)(cycles_taken - cycles_not_taken);
    p->now += cycles_not_taken;
}

/* A register operand with its shift, in the low 12 bits. True if the shift takes a cycle of its own. */
static bool use_shifted(pipeline *p, uint32_t word)
{
    bool by_register = bit(word, 4), rrx = (word & 0xff0) == 0x060;
    use(p, register_at(word, 0));
    if (by_register)
        use(p, register_at(word, 8));
    else if (!rrx && (word & 0xff0) != 0)
        wait_until(p, p->ready_to_shift[register_at(word, 0)]);
    return by_register || rrx;
}

static void data_processing(pipeline *p, uint32_t word)
{
    unsigned opcode = word >> 21 & 15, target = register_at(word, 12);
    bool moves = opcode == 13 || opcode == 15, compares = opcode >> 2 == 2;
    uint32_t cycles = !bit(word, 25) && use_shifted(p, word) ? 2 : 1;

    if (!moves)
        use(p, register_at(word, 16));
    if (compares) {
        p->now += cycles;
    } else if (target == PC) {
        branch(p, FLOW_COMPUTED, cycles, cycles + BRANCH_PENALTY);
    } else {
        produce(p, target, cycles);
        p->ready_to_shift[target]++;
        p->now += cycles;
    }
}

/* Always the slowest case of the operands' values. */
static void multiply(pipeline *p, uint32_t word, bool is_long, bool accumulates, bool sets_flags)
{
    unsigned high = register_at(word, 16), low = register_at(word, 12);
    uint32_t latency = is_long ? 5 : 4;

    use(p, register_at(word, 0));
    use(p, register_at(word, 8));
    if (accumulates)
        use(p, low);
    if (accumulates && is_long)
        use(p, high);
    wait_until(p, p->multiplier_free);

    p->multiplier_free = p->now + latency - 1;
    produce(p, high, latency);
    if (is_long)
        produce(p, low, latency - 1);
    p->now += sets_flags ? latency : is_long && accumulates ? 2 : 1;
}

static void halfword_multiply(pipeline *p, uint32_t word)
{
    enum { SMLA, SMLAW_OR_SMULW, SMLAL, SMUL } kind = word >> 21 & 3;
    bool accumulates = kind != SMUL && !(kind == SMLAW_OR_SMULW && bit(word, 5));
    multiply(p, word, kind == SMLAL, accumulates, false);
}

/* A load or store of one register or a pair, once the register of its offset has been waited for. */
static void transfer(pipeline *p, uint32_t word, bool loads, bool pair)
{
    unsigned base = register_at(word, 16), data = register_at(word, 12);

    use(p, base);
    if (!loads)
        use(p, data);
    if (!loads && pair)
        use(p, data + 1);
    wait_until(p, p->memory_free);

    if (!bit(word, 24) || bit(word, 21))
        produce(p, base, 1);
    if (loads)
        produce(p, data, LOAD_LATENCY);
    if (loads && pair) {
        produce(p, data + 1, LOAD_LATENCY + 1);
        p->memory_free = p->now + 2;
    }
    if (loads && data == PC)
        branch(p, FLOW_COMPUTED, 2, 8);
    else
        p->now += !loads && pair ? 2 : 1;
}

static void transfer_many(pipeline *p, uint32_t word)
{
    bool loads = bit(word, 20);
    uint32_t count = (uint32_t)__builtin_popcount(word & 0xffff);

    use(p, register_at(word, 16));
    wait_until(p, p->memory_free);
    for (unsigned r = 0; r < 16; r++)
        if (!loads && bit(word, r))
            use(p, r);
    /* Registers arrive one a cycle, the last as if a single load had issued in the last cycle. */
    for (unsigned r = 0, place = 0; r < 16; r++)
        if (loads && bit(word, r))
            produce(p, r, 2 + place++ + LOAD_LATENCY);

    if (loads && bit(word, PC))
        branch(p, FLOW_COMPUTED, 3 + count, 10 + (count > 3 ? count - 3 : 0));
    else
        p->now += 2 + count;
}

static void miscellaneous(pipeline *p, uint32_t word)
{
    bool clz = (word & 0xf0) == 0x10, saturating = (word & 0xf0) == 0x50;
    bool to_status = !clz && !saturating && bit(word, 21);

    if (clz || saturating || (to_status && !bit(word, 25)))
        use(p, register_at(word, 0));
    if (saturating)
        use(p, register_at(word, 16));
    if (!to_status)
        produce(p, register_at(word, 12), 1);
    p->now++;
}

/* The encodings are those of the ARM Architecture Reference Manual for ARMv5TE; the order of tests matters.
 */
instruction_class class_of(uint32_t word)
{
    if (word >> 28 == UNCONDITIONAL)
        return (word & 0x0e000000) == 0x0a000000 ? CLASS_CALL_THUMB : CLASS_PRELOAD;
    if ((word & 0x0fffffd0) == 0x012fff10)
        return CLASS_EXCHANGE;
    if ((word & 0x0f0000f0) == 0x00000090)
        return CLASS_MULTIPLY;
    if ((word & 0x0e000090) == 0x00000090)
        return CLASS_OTHER_TRANSFER;
    if ((word & 0x0f900090) == 0x01000080)
        return CLASS_HALFWORD_MULTIPLY;
    if ((word & 0x0f900000) == 0x01000000 || (word & 0x0fb00000) == 0x03200000)
        return CLASS_MISCELLANEOUS;
    if ((word & 0x0c000000) == 0)
        return CLASS_DATA;
    if ((word & 0x0c000000) == 0x04000000)
        return CLASS_TRANSFER;
    if ((word & 0x0e000000) == 0x08000000)
        return CLASS_TRANSFER_MANY;
    return (word & 0x0e000000) == 0x0a000000 ? CLASS_BRANCH : CLASS_SYSTEM;
}

static void other_transfer(pipeline *p, uint32_t word)
{
    bool pair = is_doubleword(word), swaps = (word & 0x60) == 0;
    if (swaps || !bit(word, 22))
        use(p, register_at(word, 0));
    transfer(p, word, pair ? !bit(word, 5) : swaps || bit(word, 20), pair);
}

static void issue(pipeline *p, uint32_t word)
{
    switch (class_of(word)) {
    case CLASS_PRELOAD:
        p->now++;
        break;
    case CLASS_CALL_THUMB:
        branch(p, FLOW_COMPUTED, 1, 1 + BRANCH_PENALTY);
        break;
    case CLASS_EXCHANGE:
        use(p, register_at(word, 0));
        branch(p, FLOW_COMPUTED, 1, 1 + BRANCH_PENALTY);
        break;
    case CLASS_BRANCH:
        branch(p, FLOW_PREDICTED, 1, 1 + BRANCH_PENALTY);
        break;
    case CLASS_MULTIPLY:
        multiply(p, word, bit(word, 23), bit(word, 21), bit(word, 20));
        break;
    case CLASS_HALFWORD_MULTIPLY:
        halfword_multiply(p, word);
        break;
    case CLASS_MISCELLANEOUS:
        miscellaneous(p, word);
        break;
    case CLASS_DATA:
        data_processing(p, word);
        break;
    case CLASS_TRANSFER:
        if (bit(word, 25))
            use_shifted(p, word);
        transfer(p, word, bit(word, 20), false);
        break;
    case CLASS_OTHER_TRANSFER:
        other_transfer(p, word);
        break;
    case CLASS_TRANSFER_MANY:
        transfer_many(p, word);
        break;
    case CLASS_SYSTEM:
        branch(p, FLOW_SYSTEM, 1, 1);
        break;
    }
}

stretch timing_of(const uint32_t *code, uint32_t most)
{
    pipeline p = {0};
    uint32_t words = 0;
    do
        issue(&p, code[words++]);
    while (words < most && p.flow == FLOW_NONE);
    return (stretch){words, p.now, p.penalty, (uint8_t)p.flow, code[words - 1] >> 28 >= ALWAYS};
}
