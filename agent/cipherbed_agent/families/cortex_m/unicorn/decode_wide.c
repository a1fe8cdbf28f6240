/* The instructions of 32 bits. The first halfword is the upper half of `word`. */
#include "decode.h"

/* Where most instructions have their registers. */
enum { AT_N = 16, AT_T = 12, AT_D = 8, AT_M = 0 };

static unsigned register_at(uint32_t word, unsigned place)
{
    return field(word, place, 4);
}

/* In many places, 15 stands for no register. */
static unsigned optional_at(uint32_t word, unsigned place)
{
    return register_at(word, place) == PC ? NONE : register_at(word, place);
}

static unsigned five_bits(uint32_t word)
{
    return field(word, 12, 3) << 2 | field(word, 6, 2);
}

static unsigned twelve_bits(uint32_t word)
{
    return bit(word, 26) << 11 | field(word, 12, 3) << 8 | field(word, 0, 8);
}

static uint32_t ones(unsigned count)
{
    return (uint32_t)((UINT64_C(1) << count) - 1);
}

static void three_registers(instruction *one, instruction_type type, uint32_t word)
{
    set_operands(one, type, optional_at(word, AT_D), optional_at(word, AT_N), register_at(word, AT_M));
}

static void data(instruction *one, uint32_t word)
{
    three_registers(one, DATA, word);
    one->operation = (uint8_t)field(word, 21, 4);
    one->sets_flags = bit(word, 20);
}

static void shifted_register(instruction *one, uint32_t word)
{
    data(one, word);
    set_shift(one, field(word, 4, 2), five_bits(word));
    if (one->operation == PKH) {
        one->type = FIELD;
        one->immediate = bit(word, 5) ? 0xffff : 0xffff0000;
    }
}

static void modified_immediate(instruction *one, uint32_t word)
{
    static const uint32_t patterns[] = {1, 0x00010001, 0x01000100, 0x01010101};
    const unsigned code = twelve_bits(word);
    data(one, word);
    one->m = NONE;
    one->immediate = code < 0x400 ? (code & 0xff) * patterns[code >> 8] : 0x80 | (code & 0x7f);
    if (code >= 0x400)
        set_shift(one, ROR, code >> 7);
}

static void plain_immediate(instruction *one, uint32_t word)
{
    const unsigned opcode = field(word, 20, 5), d = register_at(word, AT_D), n = optional_at(word, AT_N);
    const unsigned lowest = five_bits(word), last = field(word, 0, 5);
    if (opcode == 0 || opcode == 10) {
        set_operands(one, DATA, d, register_at(word, AT_N), NONE);
        one->operation = opcode ? SUB : ADD;
        one->immediate = twelve_bits(word);
    } else if (opcode == 4 || opcode == 12) { /* MOVW, MOVT */
        set_operands(one, FIELD, d, opcode == 4 ? NONE : d, NONE);
        one->immediate = 0xffff0000;
    } else if (opcode == 20 || opcode == 28) { /* SBFX, UBFX */
        set_operands(one, FIELD, d, NONE, n);
        one->shift = LSR;
        one->places = (uint8_t)lowest;
        one->immediate = ones(last + 1);
        one->is_signed = opcode == 20;
    } else if (opcode == 22) { /* BFI, BFC */
        set_operands(one, FIELD, d, d, n);
        one->places = (uint8_t)lowest;
        one->immediate = ones(last + 1) & ~ones(lowest);
    } else {
        set_operands(one, COMPUTE, d, n, NONE);
    }
}

static void extension(instruction *one, uint32_t word)
{
    const unsigned opcode = field(word, 20, 3);
    const bool has_two_halves = opcode / 2 == 1;
    three_registers(one, FIELD, word);
    if (has_two_halves && (opcode == 2 || one->n != NONE)) {
        one->type = COMPUTE;
        return;
    }
    one->operation = ADD;
    one->shift = ROR;
    one->places = (uint8_t)(8 * field(word, 4, 2));
    one->immediate = has_two_halves ? 0x00ff00ff : opcode < 2 ? 0xffff : 0xff;
    one->is_signed = opcode % 2 == 0;
}

static void data_on_registers(instruction *one, uint32_t word)
{
    const unsigned opcode = field(word, 20, 4), kind = field(word, 4, 4);
    if (opcode < 8 && kind == 0) {
        set_operands(one, DATA, register_at(word, AT_D), NONE, register_at(word, AT_N));
        one->operation = ORR;
        one->shift = (uint8_t)(opcode / 2);
        one->by = (uint8_t)register_at(word, AT_M);
        one->sets_flags = bit(word, 20);
    } else if (opcode < 8) {
        extension(one, word);
    } else if (opcode == 9 && kind >= 8) {
        three_registers(one, REVERSE, word);
        one->operation = kind % 4;
    } else {
        three_registers(one, COMPUTE, word);
        if (kind == 0 || kind == 4) /* SADD16, USUB8 and the like */
            one->writes = mask_of(GE_FLAGS);
        else if (opcode == 10 && kind == 8) /* SEL */
            one->reads = mask_of(GE_FLAGS);
        else if (opcode == 11 && kind == 8) /* CLZ */
            one->immediate = 63;
    }
}

static void multiply(instruction *one, uint32_t word)
{
    const unsigned opcode = field(word, 20, 3);
    three_registers(one, COMPUTE, word);
    if (!bit(word, 23)) {
        one->reads = mask_of(optional_at(word, AT_T));
    } else if (opcode == 1 || opcode == 3) {
        one->type = DIVIDE;
        one->is_signed = opcode == 1;
    } else {
        one->d2 = (uint8_t)register_at(word, AT_T);
        one->reads = opcode >= 4 ? mask_of(one->d) | mask_of(one->d2) : 0;
    }
}

/* With the bits P, U and W of the manual where most forms have them. */
static void transfer(instruction *one, uint32_t word, unsigned d, uint32_t offset)
{
    set_operands(one, bit(word, 20) ? LOAD : STORE, d, register_at(word, AT_N), NONE);
    one->bytes = 4;
    one->immediate = offset;
    one->offsets_first = bit(word, 24);
    one->subtracts = !bit(word, 23);
    one->writes_back = bit(word, 21);
}

static void transfer_one(instruction *one, uint32_t word)
{
    transfer(one, word, register_at(word, AT_T), field(word, 0, 12));
    one->bytes = (uint8_t)(1 << field(word, 21, 2));
    one->is_signed = bit(word, 24);
    one->offsets_first = true;
    one->writes_back = false;
    if (one->d == PC && one->bytes < 4) /* PLD */
        one->type = NO_EFFECT, one->d = NONE;
    if (bit(word, 23) || one->n == PC)
        return;
    one->subtracts = bit(word, 11) && !bit(word, 9);
    if (bit(word, 11)) {
        one->immediate = field(word, 0, 8);
        one->offsets_first = bit(word, 10);
        one->writes_back = bit(word, 8);
    } else {
        one->m = (uint8_t)register_at(word, AT_M);
        one->places = (uint8_t)field(word, 4, 2);
    }
}

static void transfer_two(instruction *one, uint32_t word)
{
    transfer(one, word, register_at(word, AT_T), 4 * field(word, 0, 8));
    if (one->offsets_first || one->writes_back) {
        one->d2 = (uint8_t)register_at(word, AT_D);
        return;
    }
    /* LDREX, STREX, and the table branches, which load pc. */
    one->offsets_first = true;
    one->subtracts = false;
    if (bit(word, 23)) {
        one->bytes = bit(word, 4) ? 2 : 1;
        one->immediate = 0;
        one->m = (uint8_t)optional_at(word, AT_M);
        one->places = bit(word, 4);
    }
    if (one->type == STORE) {
        one->writes = mask_of(register_at(word, bit(word, 23) ? AT_M : AT_D));
        one->m = NONE;
    }
    one->must_be_aligned = one->d != PC;
}

static void transfer_many(instruction *one, uint32_t word, uint64_t list)
{
    const bool loads = bit(word, 20);
    transfer(one, word, NONE, 0);
    one->type = loads ? LOAD_MANY : STORE_MANY;
    *(loads ? &one->writes : &one->reads) = list;
}

static void control(instruction *one, uint32_t word)
{
    const unsigned opcode = field(word, 21, 6);
    one->is_thumb2 = false;
    if (bit(word, 12)) {
        one->type = BRANCH;
        one->links = bit(word, 14);
        one->is_thumb2 = !one->links;
    } else if (field(word, 22, 4) < ALWAYS) {
        const uint32_t high = bit(word, 11) << 18 | bit(word, 13) << 17 | field(word, 16, 6) << 11;
        one->type = BRANCH;
        one->condition = (uint8_t)field(word, 22, 4);
        one->immediate = 4 + 2 * (high | field(word, 0, 11)) - ((uint32_t)bit(word, 26) << 20);
        one->is_thumb2 = true;
    } else if (opcode == 0x1c) {
        set_operands(one, WRITE_SPECIAL, NONE, register_at(word, AT_N), NONE);
        one->immediate = field(word, 0, 8);
    } else if (opcode == 0x1f) {
        set_operands(one, READ_SPECIAL, register_at(word, AT_D), NONE, NONE);
        one->immediate = field(word, 0, 8);
    } else {
        one->is_thumb2 = field(word, 20, 7) == 0x3a; /* the long hints */
    }
}

/* An FPU register has four bits at `place`, and a fifth at `extra`. A double one counts as its first half. */
static unsigned single_at(uint32_t word, unsigned place, unsigned extra)
{
    return S0 + 2 * register_at(word, place) + (bit(word, 8) ? 0 : bit(word, extra));
}

static void fpu_transfer(instruction *one, uint32_t word)
{
    const unsigned d = single_at(word, AT_T, 22), m = single_at(word, AT_M, 5);
    const unsigned next = m < S0 + 31 ? m + 1 : NONE, count = field(word, 0, 8);
    if (field(word, 21, 4) == 2) {
        const unsigned low = register_at(word, AT_T), high = register_at(word, AT_N);
        const bool to_core = bit(word, 20);
        set_operands(one, COPY_TWO, to_core ? low : m, to_core ? next : high, to_core ? m : low);
        one->d2 = (uint8_t)(to_core ? high : next);
        one->extra_cycles = 1;
    } else if (bit(word, 24) && !bit(word, 21)) {
        transfer(one, word, d, 4 * count);
        one->d2 = (uint8_t)(bit(word, 8) ? d + 1 : NONE);
    } else {
        transfer_many(one, word, (uint64_t)ones(count < 32 ? count : 32) << d & (mask_of(GE_FLAGS) - 1));
    }
}

static void fpu_move(instruction *one, uint32_t word)
{
    const unsigned core = register_at(word, AT_T), half = bit(word, 8) && bit(word, 21);
    const unsigned other = field(word, 21, 3) == 7 ? FPSCR : single_at(word, AT_N, 7) + half;
    if (core == PC) { /* VMRS to the flags */
        set_operands(one, WRITE_SPECIAL, NONE, FPSCR, NONE);
    } else {
        set_operands(one, FIELD, bit(word, 20) ? core : other, NONE, bit(word, 20) ? other : core);
    }
}

/* The cycles are those of the Cortex-M4 Technical Reference Manual, 7.2.3. */
static void fpu_arithmetic(instruction *one, uint32_t word)
{
    const unsigned opcode = bit(word, 23) << 2 | field(word, 20, 2), unary = register_at(word, AT_N);
    const unsigned d = single_at(word, AT_T, 22), m = single_at(word, AT_M, 5);
    set_operands(one, COMPUTE, d, opcode == 7 ? NONE : single_at(word, AT_N, 7), m);
    if (opcode < 2 || opcode == 5 || opcode == 6) {
        one->reads = mask_of(d);
        one->extra_cycles = 2;
    } else if (opcode == 4 || (opcode == 7 && unary == 1 && field(word, 6, 2) == 3)) { /* VDIV, VSQRT */
        one->extra_cycles = 13;
    } else if (opcode == 7 && (!bit(word, 6) || (unary == 0 && !bit(word, 7)))) {
        set_operands(one, FIELD, d, NONE, bit(word, 6) ? m : NONE);
    } else if (opcode == 7 && unary / 2 == 2) { /* VCMP */
        set_operands(one, COMPUTE, FPSCR, d, unary == 4 ? m : NONE);
    } else if (opcode == 7 && bit(unary, 1)) { /* These conversions read or keep some of d. */
        one->reads = mask_of(d);
    }
}

static void coprocessor(instruction *one, uint32_t word)
{
    one->uses_fpu = field(word, 9, 3) == 5;
    if (one->uses_fpu)
        (!bit(word, 25) ? fpu_transfer : bit(word, 4) ? fpu_move : fpu_arithmetic)(one, word);
}

void decode_wide(instruction *one, uint32_t word)
{
    const unsigned group = field(word, 25, 4);
    one->is_thumb2 = true;
    if (group == 4 && !bit(word, 22))
        transfer_many(one, word, field(word, 0, 16));
    else if (group == 4)
        transfer_two(one, word);
    else if (group == 5)
        shifted_register(one, word);
    else if (group < 8 || group >= 14)
        coprocessor(one, word);
    else if (group < 12)
        (bit(word, 15) ? control : bit(word, 25) ? plain_immediate : modified_immediate)(one, word);
    else if (group == 12)
        transfer_one(one, word);
    else
        (bit(word, 24) ? multiply : data_on_registers)(one, word);
}
