/* A Cortex-M with its memories. libunicorn runs the instructions; this counts their cycles, and refuses those
 * that libunicorn allows and the silicon does not.
 */
#ifndef CORE_H
#define CORE_H

#include "chip.h"
#include "decode.h"

enum { RAM_START = 0x20000000, STATUS = REGISTERS, PROCESS_SP };

extern const chip_type *chip;
extern uint8_t *core_flash, *core_ram;
extern uint64_t core_cycles;

/* With `spare_bytes`, it has that much more flash than the chip, and that much more RAM below the chip's. */
void core_create(const char *chip_name, uint32_t spare_bytes);
/* More RAM, for as long as there is no reset. */
void core_add_ram(uint32_t start, uint32_t bytes);
void core_read(uint32_t address, void *data, uint32_t length);
void core_write(uint32_t address, const void *data, uint32_t length);

/* As flash does it: programming only clears bits. */
void core_erase(uint32_t address, uint32_t length);
void core_program(uint32_t address, const void *data, uint32_t length);

/* RAM is kept. */
void core_reset(void);

/* Those of decode.h up to s31, STATUS and PROCESS_SP. */
uint32_t core_register(unsigned number);
void core_set_register(unsigned number, uint32_t value);

typedef struct {
    uint32_t pc;
    uint32_t status, address; /* for CFSR and BFAR */
    uint32_t stack_pointer;
    bool jumped; /* to where there is no code */
    char text[160];
} fault;

/* Run for about that long, or until `core_yield`. Returns the fault that ended it, or NULL. */
const fault *core_run(uint64_t cycles);
void core_yield(void);

/* Go on in the program's HardFault handler. Returns false if the core locks up instead. */
bool core_take_fault(const fault *taken);

/* Who watches each instruction. Either function may be NULL. */
typedef struct {
    /* Before it runs or, within an IT block, is skipped. `condition` is its own or the block's. */
    void (*instruction)(uint32_t pc, const instruction *one, unsigned condition, bool in_block, bool runs);
    void (*store)(uint32_t address, uint32_t bytes);
    uint32_t stop_at; /* `core_run` returns before the instruction there */
} observer;

extern observer core_observer;

#endif
