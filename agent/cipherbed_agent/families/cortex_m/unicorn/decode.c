/* The instructions of 16 bits. */
#include "decode.h"

static void data(instruction *one, unsigned operation, unsigned d, unsigned n, unsigned m, uint32_t immediate)
{
    set_operands(one, DATA, d, n, m);
    one->operation = (uint8_t)operation;
    one->immediate = immediate;
    one->sets_flags = d == NONE ? FLAGS_ALWAYS : FLAGS_OUTSIDE_IT;
}

static void data_without_flags(instruction *one, unsigned operation, unsigned d, unsigned n, unsigned m,
                               uint32_t immediate)
{
    data(one, operation, d, n, m, immediate);
    one->sets_flags = FLAGS_NEVER;
}

static void transfer(instruction *one, bool loads, unsigned bytes, unsigned d, unsigned n, unsigned m,
                     uint32_t offset)
{
    set_operands(one, loads ? LOAD : STORE, d, n, m);
    one->bytes = (uint8_t)bytes;
    one->immediate = offset;
    one->offsets_first = true;
}

static void transfer_many(instruction *one, bool loads, unsigned n, uint32_t list)
{
    set_operands(one, loads ? LOAD_MANY : STORE_MANY, NONE, n, NONE);
    *(loads ? &one->writes : &one->reads) = list;
    one->writes_back = !loads || !bit(list, n);
    one->subtracts = !loads && n == SP;
}

static void two_registers(instruction *one, unsigned opcode, unsigned d, unsigned m)
{
    static const uint8_t operations[] = {AND, EOR, ORR, ORR, ORR, ADC, SBC, ORR,
                                         AND, RSB, SUB, ADD, ORR, ORR, BIC, ORN};
    const bool compares = opcode == 8 || opcode == 10 || opcode == 11;
    if ((opcode >= 2 && opcode <= 4) || opcode == 7) {
        data(one, ORR, d, NONE, d, 0);
        one->shift = (uint8_t)(opcode == 7 ? ROR : opcode - 2);
        one->by = (uint8_t)m;
    } else if (opcode == 9) {
        data(one, RSB, d, m, NONE, 0);
    } else if (opcode == 13) {
        set_operands(one, COMPUTE, d, d, m);
        one->sets_flags = FLAGS_OUTSIDE_IT;
    } else {
        data(one, operations[opcode], compares ? NONE : d, opcode == 15 ? NONE : d, m, 0);
    }
}

static void high_registers(instruction *one, uint16_t word)
{
    const unsigned opcode = field(word, 8, 2), d = field(word, 0, 3) | bit(word, 7) << 3,
                   m = field(word, 3, 4);
    if (opcode == 1) {
        data(one, SUB, NONE, d, m, 0);
    } else if (opcode == 3) {
        set_operands(one, EXCHANGE, NONE, NONE, m);
        one->links = bit(word, 7);
    } else {
        data_without_flags(one, opcode ? ORR : ADD, d, opcode ? NONE : d, m, 0);
    }
}

static void miscellaneous(instruction *one, uint16_t word)
{
    const unsigned group = field(word, 8, 4), d = field(word, 0, 3), m = field(word, 3, 3);
    if (group == 0) {
        data_without_flags(one, bit(word, 7) ? SUB : ADD, SP, SP, NONE, 4 * field(word, 0, 7));
    } else if (group == 2) {
        set_operands(one, FIELD, d, NONE, m);
        one->immediate = bit(word, 6) ? 0xff : 0xffff;
        one->is_signed = !bit(word, 7);
    } else if ((group & 5) == 1) {
        set_operands(one, COMPARE_BRANCH, NONE, d, NONE);
        one->is_thumb2 = true;
    } else if ((group & 6) == 4) {
        const bool pops = bit(word, 11);
        transfer_many(one, pops, SP, field(word, 0, 8) | (uint32_t)bit(word, 8) << (pops ? PC : LR));
    } else if (group == 10) {
        set_operands(one, REVERSE, d, NONE, m);
        one->operation = (uint8_t)field(word, 6, 2);
    } else if (group == 15 && field(word, 0, 4)) {
        one->type = IF_THEN;
        one->immediate = field(word, 0, 8);
        one->is_thumb2 = true;
    }
}

static void decode_narrow(instruction *one, uint16_t word)
{
    static const uint8_t widths[] = {4, 2, 1, 1, 4, 2, 1, 2};
    const unsigned group = word >> 11, low = field(word, 0, 3), middle = field(word, 3, 3);
    const unsigned third = field(word, 6, 3), high = field(word, 8, 3), byte = field(word, 0, 8);
    const bool loads = bit(word, 11);

    if (group < 3) {
        data(one, ORR, low, NONE, middle, 0);
        set_shift(one, group, field(word, 6, 5));
    } else if (group == 3) {
        data(one, bit(word, 9) ? SUB : ADD, low, middle, bit(word, 10) ? NONE : third, third);
    } else if (group < 8) {
        data(one,
             group == 4   ? ORR
             : group == 6 ? ADD
                          : SUB,
             group == 5 ? NONE : high, group == 4 ? NONE : high, NONE, byte);
    } else if (group == 8 && !bit(word, 10)) {
        two_registers(one, field(word, 6, 4), low, middle);
    } else if (group == 8) {
        high_registers(one, word);
    } else if (group == 9 || group == 18 || group == 19) {
        transfer(one, loads, 4, high, group == 9 ? PC : SP, NONE, 4 * byte);
    } else if (group < 12) {
        const unsigned opcode = field(word, 9, 3);
        transfer(one, opcode >= 3, widths[opcode], low, middle, third, 0);
        one->is_signed = opcode % 4 == 3;
    } else if (group < 18) {
        const unsigned bytes = group < 14 ? 4 : group < 16 ? 1 : 2;
        transfer(one, loads, bytes, low, middle, NONE, bytes * field(word, 6, 5));
    } else if (group < 22) {
        data_without_flags(one, ADD, high, group == 20 ? PC : SP, NONE, 4 * byte);
    } else if (group < 24) {
        miscellaneous(one, word);
    } else if (group < 26) {
        transfer_many(one, loads, high, byte);
    } else if (group == 28) {
        one->type = BRANCH;
    } else if (field(word, 8, 4) < ALWAYS) {
        one->type = BRANCH;
        one->condition = (uint8_t)field(word, 8, 4);
        one->immediate = 4 + 2 * (uint32_t)(int8_t)byte;
    }
}

instruction decode(uint16_t first, uint16_t second)
{
    instruction one = {.size = first >> 11 >= 29 ? 4 : 2, .condition = ALWAYS};
    one.d = one.d2 = one.n = one.m = one.by = NONE;
    if (one.size == 2)
        decode_narrow(&one, first);
    else
        decode_wide(&one, (uint32_t)first << 16 | second);

    one.reads |= one.type == STORE_MANY ? 0 : mask_of(one.n) | mask_of(one.m) | mask_of(one.by);
    *(one.type == STORE ? &one.reads : &one.writes) |= mask_of(one.d) | mask_of(one.d2);
    one.must_be_aligned |= one.type == LOAD_MANY || one.type == STORE_MANY || one.d2 != NONE || one.uses_fpu;
    return one;
}
