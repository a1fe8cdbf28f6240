/* The one emulated ATmega of this process: libsimavr, with its defects repaired and its faults contained. */
#ifndef CHIP_H
#define CHIP_H

#include <stdbool.h>
#include <stdint.h>

#include <simavr/sim_avr.h>

extern avr_t *chip;

void chip_create(const char *name, uint32_t hz);

/* Load the bootloader. Resets start in it, and it alone can write to flash, below its own address. */
void chip_install_bootloader(const char *path, uint32_t address);
bool chip_in_bootloader(void);

/* Must follow every change to chip->flash. */
void chip_flash_changed(void);

/* Pull the reset pin. RAM is kept. */
void chip_reset(void);

/* Run for about so many cycles, or until the chip is idle. */
void chip_run(uint32_t cycles);

/* Whether only a byte or a reset can make the chip do anything. */
bool chip_idle(void);

#endif
