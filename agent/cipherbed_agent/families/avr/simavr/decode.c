#include "decode.h"

enum { IO_BASE = 32 };

static int32_t signed_field(uint16_t word, unsigned place, unsigned bits)
{
    int32_t value = word >> place & ((1 << bits) - 1);
    return value - (value >> (bits - 1) << bits);
}

static void two_registers(instruction *one, uint16_t word)
{
    static const instruction table[12] = {
        [1] = {OP_SUBTRACT, .carries = true, .compares = true},
        [2] = {OP_SUBTRACT, .carries = true},
        [3] = {OP_ADD},
        [4] = {OP_SKIP_IF_EQUAL},
        [5] = {OP_SUBTRACT, .compares = true},
        [6] = {OP_SUBTRACT},
        [7] = {OP_ADD, .carries = true},
        [8] = {OP_AND},
        [9] = {OP_XOR},
        [10] = {OP_OR},
        [11] = {OP_MOVE},
    };
    const instruction *row = &table[word >> 10];
    one->operation = row->operation;
    one->carries = row->carries;
    one->compares = row->compares;
}

static void pairs_and_products(instruction *one, uint16_t word)
{
    unsigned group = word >> 8, high = word >> 4 & 15, low = word & 15;
    if (group == 1) {
        one->operation = OP_MOVE_PAIR;
        one->d = (uint8_t)(2 * high);
        one->r = (uint8_t)(2 * low);
    } else if (group > 1) {
        unsigned mask = group == 2 ? 15 : 7;
        one->operation = OP_MULTIPLY;
        one->d = (uint8_t)(16 + (high & mask));
        one->r = (uint8_t)(16 + (low & mask));
        one->cycles = 2;
    }
}

static void with_constant(instruction *one, uint16_t word)
{
    unsigned group = word >> 12;
    one->operation = group == 14 ? OP_MOVE : group == 7 ? OP_AND : group == 6 ? OP_OR : OP_SUBTRACT;
    one->compares = group == 3;
    one->carries = group == 4;
    one->immediate = true;
    one->d = (uint8_t)(16 + (word >> 4 & 15));
    one->constant = (word >> 4 & 0xf0) | (word & 15);
}

/* LD, ST, LDS, STS, LPM, ELPM, PUSH and POP, whose lowest four bits say how they address memory. */
static void transfer(instruction *one, uint16_t word, uint16_t next)
{
    unsigned form = word & 15;
    bool stores = word & 0x0200;
    one->operation = stores ? OP_STORE : OP_LOAD;
    one->cycles = 2;
    if (form == 0) {
        one->bytes = 4;
        one->constant = next;
    } else if (form == 15) {
        one->pointer = R_SPL;
        one->constant = !stores;
    } else if (form >= 4 && form <= 7) {
        one->operation = stores ? OP_OTHER : OP_LOAD_FLASH;
        one->pointer = R_ZL;
        one->step = (int8_t)(form & 1);
        one->extended = form >= 6;
        one->cycles = 3;
    } else {
        one->pointer = form >= 12 ? R_XL : form >= 8 ? R_YL : R_ZL;
        one->step = (int8_t)((form & 3) == 2 ? -1 : (form & 3) == 1);
    }
}

static void one_register(instruction *one, uint16_t word, uint16_t next)
{
    static const uint8_t operations[16] = {
        OP_COMPLEMENT,         OP_NEGATE, OP_SWAP,  OP_COUNT,
        [5] = OP_SHIFT_SIGNED, OP_SHIFT,  OP_SHIFT, [10] = OP_COUNT,
    };
    unsigned form = word & 15;
    if (form >= 12) {
        one->operation = form >= 14 ? OP_CALL : OP_JUMP;
        one->constant = 2 * ((one->d << 1 | (word & 1)) << 16 | next);
        one->bytes = 4;
        one->cycles = 3;
    } else if (form == 9) {
        one->operation = word & 0x0100 ? OP_CALL : OP_JUMP;
        one->pointer = R_ZL;
    } else if ((word & 0xff0f) == 0x9408) {
        one->operation = OP_SET_FLAG;
        one->bit = word >> 4 & 7;
    } else if ((word & 0xffef) == 0x9508) {
        one->operation = OP_RETURN;
    } else if ((word & 0xffef) == 0x95c8) {
        *one = (instruction){OP_LOAD_FLASH, 2, 3, .pointer = R_ZL, .extended = word & 0x10};
    } else {
        one->operation = operations[form];
        one->carries = form == 7;
        one->immediate = true;
        one->constant = form == 3 ? 1 : 255;
    }
}

static void group_nine(instruction *one, uint16_t word, uint16_t next)
{
    if (word < 0x9400) {
        transfer(one, word, next);
    } else if (word < 0x9600) {
        one_register(one, word, next);
    } else if (word < 0x9800) {
        int32_t constant = (word >> 2 & 0x30) | (word & 15);
        one->operation = OP_ADD_PAIR;
        one->d = (uint8_t)(24 + 2 * (word >> 4 & 3));
        one->constant = word & 0x0100 ? -constant : constant;
        one->cycles = 2;
    } else if (word < 0x9c00) {
        one->operation = word & 0x0100 ? OP_SKIP_ON_BIT : OP_SET_IO_BIT;
        one->constant = one->d = (uint8_t)(IO_BASE + (word >> 3 & 31));
        one->cycles = word & 0x0100 ? 1 : 2;
    } else {
        one->operation = OP_MULTIPLY;
        one->cycles = 2;
    }
}

instruction decode(const avr_t *avr, uint32_t pc)
{
    uint16_t word = pair_at(&avr->flash[pc]), next = pair_at(&avr->flash[pc + 2]);
    instruction one = {.bytes = 2, .cycles = 1, .d = word >> 4 & 31, .bit = word & 7};
    one.r = (word >> 5 & 16) | (word & 15);

    if (word < 0x0400) {
        pairs_and_products(&one, word);
    } else if (word < 0x3000) {
        two_registers(&one, word);
    } else if (word < 0x8000 || word >> 12 == 14) {
        with_constant(&one, word);
    } else if ((word & 0xd000) == 0x8000) {
        one.operation = word & 0x0200 ? OP_STORE : OP_LOAD;
        one.pointer = word & 8 ? R_YL : R_ZL;
        one.constant = (word & 7) | (word >> 7 & 0x18) | (word >> 8 & 0x20);
        one.cycles = 2;
    } else if (word < 0xa000) {
        group_nine(&one, word, next);
    } else if (word < 0xc000) { /* IN and OUT, the only transfers of one cycle */
        one.operation = word & 0x0800 ? OP_STORE : OP_LOAD;
        one.constant = IO_BASE + ((word >> 5 & 0x30) | (word & 15));
    } else if (word < 0xe000) {
        one.operation = word & 0x1000 ? OP_CALL : OP_JUMP;
        one.constant = (int32_t)pc + 2 + 2 * signed_field(word, 0, 12);
        one.cycles = 2;
    } else if (word < 0xf800) {
        one.operation = OP_BRANCH;
        one.constant = (int32_t)pc + 2 + 2 * signed_field(word, 3, 7);
    } else {
        one.operation = word >= 0xfc00 ? OP_SKIP_ON_BIT : word >= 0xfa00 ? OP_BIT_TO_FLAG : OP_FLAG_TO_BIT;
    }
    return one;
}

uint32_t address_of(const avr_t *avr, const instruction *one)
{
    uint16_t base = one->pointer ? pair_at(&avr->data[one->pointer]) : 0;
    uint32_t page = one->extended && avr->rampz ? (uint32_t)avr->data[avr->rampz] << 16 : 0;
    return page | (uint16_t)(base + one->constant - (one->step < 0));
}

bool stack_pointer_is_whole(const instruction *ran)
{
    /* avr-gcc restores the status register between the halves. Code may also write only one of them. */
    enum { MAX_BETWEEN = 4 };
    static int32_t written_half;
    static unsigned waited;

    if (ran->operation == OP_STORE && !ran->pointer && (ran->constant == R_SPL || ran->constant == R_SPH)) {
        written_half = written_half && written_half != ran->constant ? 0 : ran->constant;
        waited = 0;
    } else if (written_half &&
               (ran->pointer == R_SPL || ran->operation >= OP_CALL || ++waited > MAX_BETWEEN)) {
        written_half = 0;
    }
    return !written_half;
}
