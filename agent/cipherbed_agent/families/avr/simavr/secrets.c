#include "secrets.h"

#include <string.h>

#include "paths.h"
#include "taint.h"
#include "watch.h"

enum { REGISTERS = 32, FLAGS = 8, UNEQUAL = 1 };

static byte_taint *memory;
static taint flags[FLAGS];

/* Between a secret branch and the place where its equal paths meet, whatever is written depends on it. */
static taint control;
static uint32_t control_ends;

static taint get(uint32_t address)
{
    return (taint){memory[address].bits, memory[address].secrets};
}

static taint get_pair(uint32_t address)
{
    taint high = get(address + 1);
    return either(get(address), (taint){high.bits << 8, high.secrets});
}

static taint whole(taint value)
{
    return tainted(UINT32_MAX, value.secrets);
}

static void set(uint32_t address, taint value)
{
    value = either(tainted(value.bits & 0xff, value.secrets), control);
    memory[address] = (byte_taint){(uint8_t)value.bits, value.secrets};
}

static void set_pair(uint32_t address, taint value)
{
    set(address, value);
    set(address + 1, (taint){value.bits >> 8, value.secrets});
}

static void set_flag(unsigned flag, uint32_t bits, uint8_t secrets)
{
    flags[flag] = tainted(bits || control.bits, (bits ? secrets : 0) | control.secrets);
}

/* N, Z, V and S. `overflow` has bits if V depends on a secret. */
static void set_result_flags(uint32_t value, taint result, uint32_t sign, uint32_t overflow)
{
    uint32_t mask = 2 * sign - 1;
    set_flag(S_N, result.bits & sign, result.secrets);
    set_flag(S_Z, taint_of_zero(value & mask, (taint){result.bits & mask, result.secrets}).bits,
             result.secrets);
    set_flag(S_V, overflow, result.secrets);
    set_flag(S_S, (result.bits & sign) | overflow, result.secrets);
}

/* a - b - borrow is a + ~b + !borrow. */
static void sum(const avr_t *avr, const instruction *one, uint8_t a, taint of_a, uint8_t b, taint of_b)
{
    bool subtracts = one->operation != OP_ADD, same = !one->immediate && one->d == one->r;
    bool carry = (one->carries && avr->sreg[S_C]) != subtracts;
    taint of_carry = one->carries ? flags[S_C] : PUBLIC, zero_before = flags[S_Z];
    if (same && one->operation == OP_SUBTRACT)
        of_a = of_b = PUBLIC;
    if (subtracts)
        b = (uint8_t)~b;

    uint32_t bits = (uint32_t)bits_of_sum(a, of_a.bits, b, of_b.bits, carry, of_carry.bits);
    if (same && !subtracts) /* LSL and ROL */
        bits = of_a.bits << 1 | of_carry.bits;
    taint result = tainted(bits, of_a.secrets | of_b.secrets | of_carry.secrets);
    uint8_t value = (uint8_t)(a + b + carry);

    set_result_flags(value, result, 0x80, bits & 0x180);
    set_flag(S_C, bits & 0x100, result.secrets);
    set_flag(S_H, bits & 0x1f, result.secrets);
    if (subtracts && one->carries) /* Z stays set only if it was set. */
        flags[S_Z] = taint_of_and(value == 0, flags[S_Z], avr->sreg[S_Z], zero_before);
    if (!one->compares)
        set(one->d, result);
}

static void logic(const instruction *one, uint32_t value, taint result)
{
    set_result_flags(value, result, 0x80, 0);
    set(one->d, result);
}

static void shift(const avr_t *avr, const instruction *one, uint8_t a, taint of_a)
{
    bool is_signed = one->operation == OP_SHIFT_SIGNED;
    taint of_carry = one->carries ? flags[S_C] : PUBLIC;
    uint32_t top = is_signed ? a & 0x80u : (uint32_t)(one->carries && avr->sreg[S_C]) << 7;
    uint32_t bits = of_a.bits >> 1 | (is_signed ? of_a.bits & 0x80 : of_carry.bits << 7);
    taint result = {bits, of_a.secrets | of_carry.secrets};

    set_result_flags(a >> 1 | top, result, 0x80, (bits & 0x80) | (of_a.bits & 1));
    set_flag(S_C, of_a.bits & 1, of_a.secrets);
    set(one->d, result);
}

static taint add_to_pair(const avr_t *avr, unsigned pair, int32_t constant)
{
    taint before = get_pair(pair);
    uint64_t bits = bits_of_sum(pair_at(&avr->data[pair]), before.bits, (uint16_t)constant, 0, false, false);
    taint result = tainted((uint32_t)bits, before.secrets);
    set_pair(pair, result);
    return result;
}

static taint load(uint32_t address)
{
    if (address != R_SREG)
        return get(address);
    taint all = PUBLIC;
    for (unsigned flag = 0; flag < FLAGS; flag++)
        all = either(all, (taint){flags[flag].bits << flag, flags[flag].secrets});
    return all;
}

static void store(uint32_t address, taint value)
{
    if (address == R_SREG)
        for (unsigned flag = 0; flag < FLAGS; flag++)
            set_flag(flag, value.bits >> flag & 1, value.secrets);
    else if (address != R_SPL && address != R_SPH)
        set(address, value);
}

static void transfer(const avr_t *avr, const instruction *one)
{
    uint32_t address = address_of(avr, one);
    taint of_address = one->pointer ? get_pair(one->pointer) : PUBLIC, data = get(one->d);
    if (of_address.bits)
        taint_decides(ON_ADDRESS, of_address, address);
    if (one->step && (of_address.bits || control.bits))
        add_to_pair(avr, one->pointer, one->step);

    if (one->operation == OP_STORE)
        store(address, either(data, whole(of_address)));
    else
        set(one->d, either(one->operation == OP_LOAD ? load(address) : PUBLIC, whole(of_address)));
}

static void branch(const avr_t *avr, taint cause, uint32_t outcome)
{
    static uint32_t *meetings; /* for each address: 0 until it is known */
    if (!cause.bits)
        return;
    if (!meetings)
        meetings = watch_allocate(avr->flashend + 1, sizeof *meetings);
    uint32_t *meeting = &meetings[avr->pc];
    if (!*meeting && !(*meeting = paths_meet(avr, avr->pc)))
        *meeting = UNEQUAL;

    taint_decides(*meeting == UNEQUAL ? ON_BRANCH : ON_EQUAL_BRANCH, cause, outcome);
    if (*meeting != UNEQUAL) {
        if (!control.bits)
            control_ends = *meeting;
        control = either(control, whole(cause));
    }
}

static void flow(const avr_t *avr, const instruction *one, uint8_t a, taint of_a, uint8_t b, taint of_b)
{
    if (one->operation == OP_BRANCH) {
        branch(avr, flags[one->bit], avr->sreg[one->bit]);
    } else if (one->operation == OP_SKIP_IF_EQUAL && one->d != one->r) {
        branch(avr, taint_of_zero(a ^ b, either(of_a, of_b)), a == b);
    } else if (one->operation == OP_SKIP_ON_BIT) {
        branch(avr, tainted(of_a.bits >> one->bit & 1, of_a.secrets), a >> one->bit & 1);
    } else if (one->pointer) {
        taint_decides(ON_BRANCH, get_pair(R_ZL), pair_at(&avr->data[R_ZL]));
    }

    uint16_t stack_pointer = pair_at(&avr->data[R_SPL]);
    if (one->operation == OP_CALL)
        taint_mark(stack_pointer + 1u - avr->address_size, avr->address_size, 0);
    else if (one->operation == OP_RETURN)
        taint_decides(ON_BRANCH, get_pair(stack_pointer + 1u), pair_at(&avr->data[stack_pointer + 1]));
}

void secrets_call_begins(void)
{
    memory = taint_at(0);
    taint_mark(0, REGISTERS, 0);
    memset(flags, 0, sizeof flags);
    control = PUBLIC;
}

void secrets_step(const avr_t *avr, const instruction *one)
{
    uint8_t a = avr->data[one->d], b = one->immediate ? (uint8_t)one->constant : avr->data[one->r];
    taint of_a = get(one->d), of_b = one->immediate ? PUBLIC : get(one->r), result;
    if (avr->pc == control_ends)
        control = PUBLIC;

    switch (one->operation) {
    case OP_OTHER:
    case OP_SET_IO_BIT:
        break;
    case OP_MOVE:
        set(one->d, of_b);
        break;
    case OP_MOVE_PAIR:
        set(one->d, of_b);
        set(one->d + 1u, get(one->r + 1u));
        break;
    case OP_ADD:
    case OP_SUBTRACT:
        sum(avr, one, a, of_a, b, of_b);
        break;
    case OP_NEGATE:
        sum(avr, one, 0, PUBLIC, a, of_a);
        break;
    case OP_AND:
        logic(one, a & b, taint_of_and(a, of_a, b, of_b));
        break;
    case OP_OR:
        logic(one, a | b, taint_of_or(a, of_a, b, of_b));
        break;
    case OP_XOR:
        logic(one, a ^ b, one->d == one->r ? PUBLIC : either(of_a, of_b));
        break;
    case OP_COMPLEMENT:
        logic(one, (uint8_t)~a, of_a);
        set_flag(S_C, 0, 0);
        break;
    case OP_COUNT:
        result = (taint){(uint32_t)bits_of_sum(a, of_a.bits, (uint32_t)one->constant, 0, false, false),
                         of_a.secrets};
        set_result_flags(a + (uint32_t)one->constant, result, 0x80, result.bits & 0x80);
        set(one->d, result);
        break;
    case OP_SWAP:
        set(one->d, (taint){of_a.bits << 4 | of_a.bits >> 4, of_a.secrets});
        break;
    case OP_SHIFT_SIGNED:
    case OP_SHIFT:
        shift(avr, one, a, of_a);
        break;
    case OP_ADD_PAIR:
        result = add_to_pair(avr, one->d, one->constant);
        set_result_flags(pair_at(&avr->data[one->d]) + (uint32_t)one->constant, result, 0x8000,
                         result.bits >> 15);
        set_flag(S_C, result.bits >> 16, result.secrets);
        break;
    case OP_MULTIPLY:
        result = (a | of_a.bits) && (b | of_b.bits) ? whole(either(of_a, of_b)) : PUBLIC;
        set_pair(0, result);
        set_flag(S_C, result.bits, result.secrets);
        set_flag(S_Z, result.bits, result.secrets);
        break;
    case OP_SET_FLAG:
        set_flag(one->bit, 0, 0);
        break;
    case OP_BIT_TO_FLAG:
        set_flag(S_T, of_a.bits >> one->bit & 1, of_a.secrets);
        break;
    case OP_FLAG_TO_BIT:
        result = tainted(of_a.bits & ~(1u << one->bit), of_a.secrets);
        set(one->d, either(result, (taint){flags[S_T].bits << one->bit, flags[S_T].secrets}));
        break;
    case OP_LOAD:
    case OP_STORE:
    case OP_LOAD_FLASH:
        transfer(avr, one);
        break;
    default:
        flow(avr, one, a, of_a, b, of_b);
    }
}
