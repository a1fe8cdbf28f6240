#include "secrets.h"

#include <string.h>

#include "arm_taint.h"
#include "core.h"

static taint registers[REGISTERS], flags[FLAGS];

/* Of the instruction that is being followed. */
static uint32_t address_now;
static taint condition;
static bool sets_flags;

static operand read_register(unsigned number)
{
    if (number == PC || number > GE_FLAGS)
        return (operand){number == PC ? address_now + 4 : 0, registers[number]};
    return (operand){core_register(number), registers[number]};
}

static operand read_carry(void)
{
    return (operand){bit(core_register(STATUS), 28 + C), flags[C]};
}

static void set(unsigned number, taint value)
{
    if (number == PC)
        taint_decides(ON_BRANCH, value, 0);
    else if (number != NONE)
        registers[number] =
            condition.bits ? whole(either(either(value, condition), registers[number])) : value;
}

static void set_flag(unsigned flag, uint64_t bits, uint8_t secrets)
{
    const taint value = tainted(bits != 0, secrets);
    if (sets_flags)
        flags[flag] =
            condition.bits ? tainted(1, value.secrets | condition.secrets | flags[flag].secrets) : value;
}

static operand second_operand(const instruction *one, operand *carry)
{
    const operand in =
        one->m == NONE && one->type != FIELD ? (operand){one->immediate, PUBLIC} : read_register(one->m);
    *carry = one->shift == RRX ? read_carry() : (operand){0, flags[C]};
    return shifted_operand(in, one->shift,
                           one->by == NONE ? (operand){one->places, PUBLIC} : read_register(one->by), carry);
}

/* a - b - borrow is a + ~b + carry. */
static operand sum(unsigned operation, operand a, operand b)
{
    const operand carry =
        operation == ADC || operation == SBC ? read_carry() : (operand){operation != ADD, PUBLIC};
    a = operation == RSB ? inverted(a) : a;
    b = operation == SUB || operation == SBC ? inverted(b) : b;
    const uint64_t bits = bits_of_sum(a.value, a.of.bits, b.value, b.of.bits, carry.value, carry.of.bits);
    const uint8_t secrets = a.of.secrets | b.of.secrets | carry.of.secrets;
    set_flag(C, bits >> 32, secrets);
    set_flag(V, bits >> 31, secrets);
    return (operand){a.value + b.value + carry.value, tainted((uint32_t)bits, secrets)};
}

static operand logic(unsigned operation, operand a, operand b)
{
    b = operation == BIC || operation == ORN ? inverted(b) : b;
    if (operation == EOR)
        return (operand){a.value ^ b.value, either(a.of, b.of)};
    if (operation == AND || operation == BIC)
        return (operand){a.value & b.value, taint_of_and(a.value, a.of, b.value, b.of)};
    return (operand){a.value | b.value, taint_of_or(a.value, a.of, b.value, b.of)};
}

static void data_processing(const instruction *one)
{
    const unsigned operation = one->operation;
    operand carry, a = read_register(one->n), b = second_operand(one, &carry);
    if (one->n == one->m && !one->places && one->by == NONE &&
        (operation == EOR || operation == SUB || operation == SBC))
        a.of = b.of = PUBLIC;

    const operand result = operation >= ADD ? sum(operation, a, b) : logic(operation, a, b);
    set_flag(N, result.of.bits >> 31, result.of.secrets);
    set_flag(Z, taint_of_zero(result.value, result.of).bits, result.of.secrets);
    if (operation < ADD)
        set_flag(C, carry.of.bits, carry.of.secrets);
    set(one->d, result.of);
}

/* From the top bit of `mask`, which begins at bit 0. */
static uint32_t sign_extended(uint32_t value, uint32_t mask)
{
    return value & ~(mask >> 1) ? value | ~mask : value;
}

static void bit_field(const instruction *one)
{
    const uint32_t mask = one->immediate;
    operand unused, part = second_operand(one, &unused);
    part = (operand){part.value & mask, tainted(part.of.bits & mask, part.of.secrets)};
    if (one->is_signed)
        part =
            (operand){sign_extended(part.value, mask), {sign_extended(part.of.bits, mask), part.of.secrets}};
    const taint rest = tainted(registers[one->n].bits & ~mask, registers[one->n].secrets);
    set(one->d, one->operation == ADD ? sum(ADD, read_register(one->n), part).of : either(rest, part.of));
}

static uint32_t reversed(uint32_t bits, unsigned operation)
{
    uint32_t bytes = __builtin_bswap32(bits);
    if (operation == REV16 || operation == REVSH)
        return operation == REV16 ? bytes << 16 | bytes >> 16 : sign_extended(bytes >> 16, 0xffff);
    if (operation == RBIT) {
        bytes = (bytes & 0x0f0f0f0f) << 4 | (bytes >> 4 & 0x0f0f0f0f);
        bytes = (bytes & 0x33333333) << 2 | (bytes >> 2 & 0x33333333);
        bytes = (bytes & 0x55555555) << 1 | (bytes >> 1 & 0x55555555);
    }
    return bytes;
}

static void compute(const instruction *one)
{
    uint8_t secrets = 0;
    for (uint64_t left = one->reads; left; left &= left - 1)
        secrets |= registers[__builtin_ctzll(left)].secrets;
    for (uint64_t left = one->writes; left; left &= left - 1)
        set((unsigned)__builtin_ctzll(left), tainted(one->immediate, secrets));
    set_flag(N, secrets, secrets);
    set_flag(Z, secrets, secrets);
}

/* A division's time depends on where each side has its highest bit. */
static void divide(const instruction *one)
{
    const unsigned sides[] = {one->n, one->m};
    for (unsigned i = 0; i < 2; i++) {
        const operand side = read_register(sides[i]);
        const bool is_negative = one->is_signed && bit(side.value | side.of.bits, 31);
        if (is_negative || side.of.bits > (side.value & ~side.of.bits))
            taint_decides(ON_DURATION, side.of, side.value);
    }
    compute(one);
}

static void move_data(const instruction *one, unsigned number, uint32_t address, unsigned bytes,
                      taint of_address)
{
    if (one->type == STORE || one->type == STORE_MANY) {
        taint_store(address, bytes, either(either(registers[number], whole(of_address)), condition));
        return;
    }
    taint value = either(taint_of_load(address, bytes), whole(of_address));
    if (one->is_signed)
        value.bits = sign_extended(value.bits, bytes == 1 ? 0xff : 0xffff);
    set(number, value);
}

static void transfer(const instruction *one)
{
    operand unused, before = read_register(one->n);
    if (one->n == PC && one->m == NONE)
        before.value &= ~UINT32_C(3);
    const operand after = sum(one->subtracts ? SUB : ADD, before, second_operand(one, &unused));
    const operand address = one->offsets_first ? after : before;

    taint_decides(one->d == PC ? ON_BRANCH : ON_ADDRESS, address.of, address.value);
    move_data(one, one->d, address.value, one->bytes, one->d == PC ? PUBLIC : address.of);
    if (one->d2 != NONE)
        move_data(one, one->d2, address.value + 4, 4, address.of);
    if (one->writes_back)
        set(one->n, after.of);
}

static void transfer_many(const instruction *one)
{
    const uint64_t list = one->type == LOAD_MANY ? one->writes : one->reads;
    const operand base = read_register(one->n);
    uint32_t address = base.value - (one->subtracts ? 4 * (uint32_t)__builtin_popcountll(list) : 0);

    taint_decides(ON_ADDRESS, base.of, base.value);
    for (uint64_t left = list; left; left &= left - 1, address += 4)
        move_data(one, (unsigned)__builtin_ctzll(left), address, 4, base.of);
    if (one->writes_back)
        set(one->n, whole(base.of));
}

static void special(const instruction *one)
{
    const taint source = registers[one->n];
    const bool has_flags = one->immediate <= LAST_APSR;
    if (one->type == READ_SPECIAL) {
        const taint all = either(taint_of_status(flags), tainted(0xf0000, registers[GE_FLAGS].secrets));
        set(one->d, has_flags ? all : PUBLIC);
    } else if (has_flags) {
        sets_flags = true;
        for (unsigned flag = 0; flag < FLAGS; flag++)
            set_flag(flag, bit(source.bits, 28 + flag), source.secrets);
        if (one->n != FPSCR && source.bits & 0xf0000)
            set(GE_FLAGS, whole(source));
    }
}

static void follow(const instruction *one)
{
    const taint of_n = registers[one->n], of_m = registers[one->m];
    switch (one->type) {
    case DATA:
        data_processing(one);
        break;
    case FIELD:
        bit_field(one);
        break;
    case REVERSE:
        set(one->d, (taint){reversed(of_m.bits, one->operation), of_m.secrets});
        break;
    case COPY_TWO:
        set(one->d, of_m);
        set(one->d2, of_n);
        break;
    case COMPUTE:
        compute(one);
        break;
    case DIVIDE:
        divide(one);
        break;
    case LOAD:
    case STORE:
        transfer(one);
        break;
    case LOAD_MANY:
    case STORE_MANY:
        transfer_many(one);
        break;
    case COMPARE_BRANCH:
        taint_decides(ON_BRANCH, taint_of_zero(core_register(one->n), of_n), core_register(one->n) != 0);
        break;
    case EXCHANGE:
        set(PC, of_m);
        break;
    case READ_SPECIAL:
    case WRITE_SPECIAL:
        special(one);
        break;
    default:
        break;
    }
    if (one->links)
        registers[LR] = PUBLIC;
}

void secrets_call_begins(void)
{
    memset(registers, 0, sizeof registers);
    memset(flags, 0, sizeof flags);
}

void secrets_step(uint32_t pc, const instruction *one, unsigned code, bool in_block, bool runs)
{
    const bool in_registers = (one->type <= DIVIDE || one->type >= READ_SPECIAL) && !(one->writes >> PC & 1);
    address_now = pc;
    sets_flags = one->sets_flags == FLAGS_ALWAYS || (one->sets_flags == FLAGS_OUTSIDE_IT && !in_block);
    condition = taint_of_condition(code, flags);

    /* An instruction of one cycle takes that cycle whether it runs or not. */
    if (condition.bits && !in_registers)
        taint_decides(ON_BRANCH, condition, condition_holds(code, core_register(STATUS)));
    else if (one->extra_cycles || one->type == DIVIDE)
        taint_decides(ON_DURATION, condition, runs);

    if (runs && one->type >= LOAD_MANY && !in_registers)
        condition = PUBLIC; /* It has been reported. Such code returns, and restores public registers. */
    if (runs || (condition.bits && (in_registers || one->type <= STORE)))
        follow(one);
}
