#include "bus.h"

#include "core.h"

#define SYST_CSR 0xe000e010
#define SYST_RVR 0xe000e014
#define SYST_CVR 0xe000e018
#define CPUID 0xe000ed00

enum { MAX_WORDS = 256, SYSTICK_ON_CPU_CLOCK = 5 };

static struct {
    uint32_t address, value;
} words[MAX_WORDS + 1];
static unsigned word_count;
static uint64_t systick_cleared_at;

uint32_t *bus_word(uint32_t address)
{
    for (unsigned i = 0; i < word_count; i++)
        if (words[i].address == address)
            return &words[i].value;
    /* Code that has gone wild may touch any number of them. The last place is used again and again. */
    words[word_count].address = address;
    words[word_count].value = 0;
    return &words[word_count < MAX_WORDS ? word_count++ : MAX_WORDS].value;
}

void bus_reset(void)
{
    word_count = 0;
    *bus_word(CPUID) = chip->cpu_id;
    chip->reset();
}

static uint32_t systick(void)
{
    if (!bus_has(SYST_CSR, SYSTICK_ON_CPU_CLOCK))
        return 0;
    const uint64_t period = (*bus_word(SYST_RVR) & 0xffffff) + 1;
    return (uint32_t)((period - (core_cycles - systick_cleared_at) % period) % period);
}

static uint32_t mask_of_bytes(unsigned bytes)
{
    return bytes >= 4 ? UINT32_MAX : (UINT32_C(1) << 8 * bytes) - 1;
}

uint32_t bus_read(uint32_t address, unsigned bytes)
{
    const uint32_t at = address & ~UINT32_C(3);
    return (at == SYST_CVR ? systick() : chip->read(at)) >> 8 * (address % 4) & mask_of_bytes(bytes);
}

void bus_write(uint32_t address, unsigned bytes, uint32_t value)
{
    const uint32_t at = address & ~UINT32_C(3), mask = mask_of_bytes(bytes) << 8 * (address % 4);
    uint32_t *word = bus_word(at);
    *word = (*word & ~mask) | (value << 8 * (address % 4) & mask);
    if (at == SYST_CVR)
        systick_cleared_at = core_cycles;
    chip->write(at, *word, mask);
}
