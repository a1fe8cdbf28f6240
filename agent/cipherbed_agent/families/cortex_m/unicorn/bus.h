/* The peripherals and the core's system registers. A register with no behaviour keeps what it is given. */
#ifndef BUS_H
#define BUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VTOR 0xe000ed08
#define CFSR 0xe000ed28
#define BFAR 0xe000ed38
#define CPACR 0xe000ed88

void bus_reset(void);
uint32_t bus_read(uint32_t address, unsigned bytes);
void bus_write(uint32_t address, unsigned bytes, uint32_t value);

/* What is stored at a word's address. */
uint32_t *bus_word(uint32_t address);

static inline bool bus_has(uint32_t address, uint32_t bits)
{
    return (*bus_word(address) & bits) == bits;
}

#endif
