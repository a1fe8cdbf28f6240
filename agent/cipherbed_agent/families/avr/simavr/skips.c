#include "skips.h"

static bool misread_at(const uint8_t *code)
{
    if ((code[3] & 0xfe) != 0x96 || (code[2] & 0x0c) != 0x0c)
        return false;
    bool cpse = (code[1] & 0xfc) == 0x10;
    bool sbrc_or_sbrs = (code[1] & 0xfc) == 0xfc;
    bool sbic_or_sbis = (code[1] & 0xfd) == 0x99;
    return cpse || sbrc_or_sbrs || sbic_or_sbis;
}

bool skips_misread(const avr_t *avr, uint32_t address)
{
    return misread_at(&avr->flash[address]);
}

bool skips_any_misread(const avr_t *avr)
{
    for (uint32_t address = 0; address < avr->flashend; address += 2)
        if (misread_at(&avr->flash[address]))
            return true;
    return false;
}

void skips_step(avr_t *avr)
{
    uint8_t *code = &avr->flash[avr->pc];
    if (!misread_at(code)) {
        avr->run(avr);
        return;
    }
    /* For this step only: the constant is needed if nothing is skipped, and the words may also be a table. */
    uint8_t constant = code[2];
    code[2] &= 0xf0;
    avr->run(avr);
    code[2] = constant;
}
