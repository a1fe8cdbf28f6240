/* The encodings are those of the ARM Architecture Reference Manual for ARMv5TE. */
#include "secrets.h"

#include <string.h>

#include "arm_taint.h"
#include "registers.h"
#include "timing.h"

enum { AND, EOR, SUB, RSB, ADD, ADC, SBC, RSC, TST, TEQ, CMP, CMN, ORR, MOV, BIC, MVN };

/* An XScale's multiplier ends early if these bits of its second operand are all alike. */
static const uint32_t MULTIPLIER_BITS = 0xffff8000;
/* It takes its full time if these are not. For an unsigned long product, only zeros count as alike. */
static const uint32_t MULTIPLIER_TOP_BITS = 0xf8000000;

static taint registers[16], flags[FLAGS];

/* Of the instruction that is being followed. */
static uc_engine *cpu;
static uint32_t address_now;
static taint condition;

static unsigned register_at(uint32_t word, unsigned place)
{
    return word >> place & 15;
}

static operand read_register(unsigned number)
{
    if (number == PC)
        return (operand){address_now + 8, PUBLIC};
    return (operand){get_register(cpu, register_name(number)), registers[number]};
}

static operand read_carry(void)
{
    return (operand){bit(get_register(cpu, UC_ARM_REG_CPSR), 28 + C), flags[C]};
}

static void set(unsigned number, taint value)
{
    if (number == PC)
        taint_decides(ON_BRANCH, value, 0);
    else
        registers[number] =
            condition.bits ? whole(either(either(value, condition), registers[number])) : value;
}

static void set_flag(unsigned flag, uint64_t bits, uint8_t secrets)
{
    taint value = tainted(bits != 0, secrets);
    flags[flag] =
        condition.bits ? tainted(1, value.secrets | condition.secrets | flags[flag].secrets) : value;
}

/* The register and shift in the low 12 bits. `carry` comes in as the flag's taint. */
static operand shifted_register(uint32_t word, taint *carry)
{
    unsigned type = word >> 5 & 3;
    operand places = {word >> 7 & 31, PUBLIC}, flag = {0, *carry};
    if (bit(word, 4)) {
        places = read_register(register_at(word, 8));
    } else if (!places.value && type == ROR) {
        type = RRX;
        flag = read_carry();
    } else if (!places.value && type != LSL) {
        places.value = 32;
    }
    operand out = shifted_operand(read_register(register_at(word, 0)), type, places, &flag);
    *carry = flag.of;
    return out;
}

static operand logic(unsigned opcode, operand a, operand b)
{
    if (opcode == BIC || opcode == MVN)
        b = inverted(b);
    if (opcode == AND || opcode == TST || opcode == BIC)
        return (operand){a.value & b.value, taint_of_and(a.value, a.of, b.value, b.of)};
    if (opcode == ORR)
        return (operand){a.value | b.value, taint_of_or(a.value, a.of, b.value, b.of)};
    if (opcode == EOR || opcode == TEQ)
        return (operand){a.value ^ b.value, either(a.of, b.of)};
    return b;
}

/* a - b - borrow is a + ~b + carry. */
static operand sum(unsigned opcode, operand a, operand b, bool sets_flags)
{
    operand carry = {opcode != ADD && opcode != CMN, PUBLIC};
    if (opcode == ADC || opcode == SBC || opcode == RSC)
        carry = read_carry();
    if (opcode == RSB || opcode == RSC)
        a = inverted(a);
    else if (opcode == SUB || opcode == SBC || opcode == CMP)
        b = inverted(b);

    uint64_t bits = bits_of_sum(a.value, a.of.bits, b.value, b.of.bits, carry.value, carry.of.bits);
    uint8_t secrets = a.of.secrets | b.of.secrets | carry.of.secrets;
    if (sets_flags) {
        set_flag(C, bits >> 32, secrets);
        set_flag(V, bits >> 31, secrets);
    }
    return (operand){a.value + b.value + carry.value, tainted((uint32_t)bits, secrets)};
}

static void data_processing(uint32_t word)
{
    unsigned opcode = word >> 21 & 15, turn = word >> 7 & 30;
    bool sets_flags = bit(word, 20),
         adds = (opcode >= SUB && opcode <= RSC) || opcode == CMP || opcode == CMN;
    taint carry = flags[C];
    operand a = read_register(register_at(word, 16)), b = {word & 0xff, PUBLIC};

    if (!bit(word, 25)) {
        b = shifted_register(word, &carry);
    } else if (turn) {
        b.value = (uint32_t)shifted(b.value, ROR, turn);
        carry = PUBLIC;
    }
    bool same = !bit(word, 25) && (word & 0xfff) == register_at(word, 16);
    if (same && (opcode == EOR || opcode == SUB || opcode == SBC || opcode == RSC || opcode == CMP))
        a.of = b.of = PUBLIC;

    operand result = adds ? sum(opcode, a, b, sets_flags) : logic(opcode, a, b);
    if (sets_flags) {
        set_flag(N, result.of.bits >> 31, result.of.secrets);
        set_flag(Z, taint_of_zero(result.value, result.of).bits, result.of.secrets);
        if (!adds)
            set_flag(C, carry.bits, carry.secrets);
    }
    if (opcode < TST || opcode > CMN)
        set(register_at(word, 12), result.of);
}

static void multiply(uint32_t word, bool is_long, bool accumulates, bool sets_flags, bool ends_early)
{
    unsigned high = register_at(word, 16), low = register_at(word, 12);
    operand by = read_register(register_at(word, 8));
    taint result = either(registers[register_at(word, 0)], by.of);
    if (accumulates)
        result = either(result, either(registers[low], is_long ? registers[high] : PUBLIC));
    uint32_t public_top = MULTIPLIER_TOP_BITS & ~(uint32_t)by.of.bits;
    bool is_unsigned = is_long && !bit(word, 22);
    bool takes_full_time = (by.value & public_top) && (is_unsigned || (~by.value & public_top));
    if (ends_early && !takes_full_time)
        taint_decides(ON_DURATION, tainted(by.of.bits & MULTIPLIER_BITS, by.of.secrets), by.value);

    set(high, whole(result));
    if (is_long)
        set(low, whole(result));
    if (sets_flags) {
        set_flag(N, result.bits, result.secrets);
        set_flag(Z, result.bits, result.secrets);
    }
}

static void move_data(unsigned number, uint32_t address, unsigned bytes, bool loads, taint of_address)
{
    if (loads)
        set(number, either(taint_of_load(address, bytes), whole(of_address)));
    else
        taint_store(address, bytes, either(either(registers[number], whole(of_address)), condition));
}

/* A load or store of 1, 2, 4 or 8 bytes. */
static void transfer(uint32_t word, operand offset, unsigned bytes, bool loads, bool is_signed)
{
    unsigned base = register_at(word, 16), data = register_at(word, 12);
    operand before = read_register(base), after = sum(bit(word, 23) ? ADD : SUB, before, offset, false);
    operand address = bit(word, 24) ? after : before;

    taint_decides(ON_ADDRESS, address.of, address.value);
    move_data(data, address.value, bytes < 4 ? bytes : 4, loads, address.of);
    if (bytes == 8)
        move_data((data + 1) % 16, address.value + 4, 4, loads, address.of);
    if (is_signed && bit(registers[data].bits, 8 * bytes - 1))
        registers[data].bits |= UINT32_MAX << 8 * bytes;
    if (!bit(word, 24) || bit(word, 21))
        set(base, after.of);
}

static void other_transfer(uint32_t word)
{
    operand offset = {(word >> 4 & 0xf0) | (word & 15), PUBLIC};
    if (!bit(word, 22))
        offset = read_register(register_at(word, 0));

    if ((word & 0x60) == 0) {
        operand address = read_register(register_at(word, 16));
        unsigned bytes = bit(word, 22) ? 1 : 4;
        taint stored = registers[register_at(word, 0)];
        taint_decides(ON_ADDRESS, address.of, address.value);
        move_data(register_at(word, 12), address.value, bytes, true, address.of);
        taint_mark(address.value, bytes, stored.secrets);
    } else if (is_doubleword(word)) {
        transfer(word, offset, 8, !bit(word, 5), false);
    } else {
        transfer(word, offset, bit(word, 5) ? 2 : 1, bit(word, 20), bit(word, 6));
    }
}

static void transfer_many(uint32_t word)
{
    operand base = read_register(register_at(word, 16));
    uint32_t bytes = 4 * (uint32_t)__builtin_popcount(word & 0xffff);
    uint32_t address = base.value - (bit(word, 23) ? 0 : bytes) + (bit(word, 24) == bit(word, 23) ? 4 : 0);

    taint_decides(ON_ADDRESS, base.of, base.value);
    if (bit(word, 21))
        set(register_at(word, 16), whole(base.of));
    for (unsigned number = 0; number < 16; number++) {
        if (bit(word, number)) {
            move_data(number, address, 4, bit(word, 20), base.of);
            address += 4;
        }
    }
}

static void miscellaneous(uint32_t word)
{
    taint source = registers[register_at(word, 0)];
    if ((word & 0xf0) == 0x10) {
        set(register_at(word, 12), tainted(63, source.secrets));
    } else if ((word & 0xf0) == 0x50) {
        set(register_at(word, 12), whole(either(source, registers[register_at(word, 16)])));
    } else if (bit(word, 21)) {
        for (unsigned flag = 0; flag < FLAGS && bit(word, 19); flag++)
            set_flag(flag, !bit(word, 25) && bit(source.bits, 28 + flag), source.secrets);
    } else {
        set(register_at(word, 12), taint_of_status(flags));
    }
}

static void follow(uint32_t word, instruction_class class)
{
    taint unused = PUBLIC;
    unsigned halfword_form = word >> 21 & 3; /* SMLA, SMLAW or SMULW, SMLAL, SMUL */

    switch (class) {
    case CLASS_PRELOAD:
        taint_decides(ON_ADDRESS,
                      either(registers[register_at(word, 16)], bit(word, 25) ? registers[word & 15] : PUBLIC),
                      0);
        break;
    case CLASS_EXCHANGE:
        set(PC, registers[register_at(word, 0)]);
        if (bit(word, 5))
            registers[LR] = PUBLIC;
        break;
    case CLASS_BRANCH:
        if (bit(word, 24))
            registers[LR] = PUBLIC;
        break;
    case CLASS_MULTIPLY:
        multiply(word, bit(word, 23), bit(word, 21), bit(word, 20), true);
        break;
    case CLASS_HALFWORD_MULTIPLY:
        multiply(word, halfword_form == 2, halfword_form != 3 && !(halfword_form == 1 && bit(word, 5)), false,
                 false);
        break;
    case CLASS_MISCELLANEOUS:
        miscellaneous(word);
        break;
    case CLASS_DATA:
        data_processing(word);
        break;
    case CLASS_TRANSFER:
        transfer(word, bit(word, 25) ? shifted_register(word, &unused) : (operand){word & 0xfff, PUBLIC},
                 bit(word, 22) ? 1 : 4, bit(word, 20), false);
        break;
    case CLASS_OTHER_TRANSFER:
        other_transfer(word);
        break;
    case CLASS_TRANSFER_MANY:
        transfer_many(word);
        break;
    default:
        break;
    }
}

void secrets_call_begins(void)
{
    memset(registers, 0, sizeof registers);
    memset(flags, 0, sizeof flags);
}

void secrets_step(uc_engine *uc, uint32_t pc, uint32_t word)
{
    cpu = uc;
    address_now = pc;
    condition = taint_of_condition(word >> 28, flags);
    bool holds = word >> 28 >= ALWAYS || condition_holds(word >> 28, get_register(cpu, UC_ARM_REG_CPSR));
    instruction_class class = class_of(word);
    bool in_registers = class == CLASS_MISCELLANEOUS || (class == CLASS_DATA && register_at(word, 12) != PC);
    bool multiplies = class == CLASS_MULTIPLY || class == CLASS_HALFWORD_MULTIPLY;

    /* An instruction of one cycle takes that cycle whether it is executed or not. */
    if (multiplies || (in_registers && timing_of(&word, 1).cycles > 1))
        taint_decides(ON_DURATION, condition, holds);
    else if (!in_registers)
        taint_decides(ON_BRANCH, condition, holds);

    if (holds && (class == CLASS_TRANSFER_MANY || class == CLASS_EXCHANGE))
        condition = PUBLIC; /* It has been reported. Such code returns, and restores public registers. */
    if (holds || (condition.bits && (in_registers || multiplies || class == CLASS_TRANSFER)))
        follow(word, class);
}
