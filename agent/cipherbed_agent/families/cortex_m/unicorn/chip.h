/* What differs between chips: the memories, and those peripherals that the harness and OpenOCD use. */
#ifndef CHIP_H
#define CHIP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name; /* as in a board's manifest */
    bool is_m4;
    uint32_t flash_start, flash_bytes, ram_bytes;
    uint32_t image_start; /* What lies below it is a bootloader, which starts the image at once. */
    uint32_t cpu_id, debug_port_id, access_port_id;

    void (*reset)(void);
    /* Of a word. `write` is called after the bytes in `mask` have been stored. */
    uint32_t (*read)(uint32_t address);
    void (*write)(uint32_t address, uint32_t value, uint32_t mask);
    /* A word that the debugger writes to flash. Returns false if the bus refuses it. */
    bool (*program)(uint32_t address, uint32_t value);
    /* 0 unless the UART, its clock and its pins are set up. */
    uint32_t (*baud)(void);
} chip_type;

extern const chip_type SAMD21, STM32L4;

#endif
