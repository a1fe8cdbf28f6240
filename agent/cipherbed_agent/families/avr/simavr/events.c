/* The encodings are those of the AVR Instruction Set Manual. */
#include "events.h"

#include <simavr/sim_core.h>

#include "probe.h"
#include "skips.h"

enum {
    ICALL = 0x9509,
    LPM = 0x95c8,
    ELPM = 0x95d8,
    OUT_SPL = 0xbe0d,
    OUT_SPH = 0xbe0e,
    REGISTER_BITS = 0x01f0
};
enum { DATA_BASE = 0x800000 };

static uint16_t pair(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static bool is_conditional(uint16_t word)
{
    bool branch = (word & 0xf800) == 0xf000;
    bool skip = (word & 0xfc00) == 0x1000 || (word & 0xfc08) == 0xfc00 || (word & 0xfd00) == 0x9900;
    return branch || skip;
}

static uint32_t flash_address(const avr_t *avr, bool extended)
{
    return pair(&avr->data[R_ZL]) | (extended && avr->rampz ? (uint32_t)avr->data[avr->rampz] << 16 : 0);
}

/* For LD, ST, LDS, STS, LPM, ELPM, PUSH and POP, whose lowest four bits say how they address memory. */
static uint32_t address_of(avr_t *avr, uint16_t word, bool stores)
{
    unsigned form = word & 15;
    if (form == 0)
        return DATA_BASE + pair(&avr->flash[avr->pc + 2]);
    if (form == 15)
        return DATA_BASE + _avr_sp_get(avr) + !stores;
    if (form >= 4 && form <= 7)
        return flash_address(avr, form >= 6);
    uint16_t pointer = pair(&avr->data[form >= 12 ? R_XL : form >= 8 ? R_YL : R_ZL]);
    return DATA_BASE + (uint16_t)(pointer - ((form & 3) == 2));
}

static void report_access(avr_t *avr, uint16_t word)
{
    bool stores = word & 0x0200;
    void (*report)(uint32_t, uint32_t) = stores ? probe_store : probe_load;
    if ((word & 0xd000) == 0x8000) {
        unsigned displacement = (word & 7) | (word >> 7 & 0x18) | (word >> 8 & 0x20);
        report(avr->pc, DATA_BASE + pair(&avr->data[word & 8 ? R_YL : R_ZL]) + displacement);
    } else if ((word & 0xfc00) == 0x9000) {
        report(avr->pc, address_of(avr, word, stores));
    } else if (word == LPM || word == ELPM) {
        probe_load(avr->pc, flash_address(avr, word == ELPM));
    }
}

/* avr-gcc writes the high byte first. Until the low one follows, the register holds no real address. */
static void report_stack_pointer(avr_t *avr, uint16_t word)
{
    static bool half_written;
    if (!half_written)
        probe_stack_pointer(avr->pc, _avr_sp_get(avr));
    if ((word & ~REGISTER_BITS) == OUT_SPH)
        half_written = true;
    if ((word & ~REGISTER_BITS) == OUT_SPL)
        half_written = false;
}

void events_step(avr_t *avr)
{
    static avr_flashaddr_t return_address;
    avr_flashaddr_t pc = avr->pc;
    uint16_t word = pair(&avr->flash[pc]);

    if (return_address && pc == return_address) {
        probe_call_ends();
        return_address = 0;
    } else if (!return_address && word == ICALL) {
        return_address = pc + 2;
        probe_call_begins(_avr_sp_get(avr));
    }
    if (is_conditional(word))
        probe_branch(pc);
    report_access(avr, word);
    report_stack_pointer(avr, word);

    avr_cycle_count_t before = avr->cycle;
    skips_step(avr);
    probe_cycles(pc, avr->cycle - before);
}
