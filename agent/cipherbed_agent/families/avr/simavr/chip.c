#include "chip.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/avr_flash.h>
#include <simavr/sim_core.h>

#include "events.h"
#include "faults.h"
#include "hex.h"
#include "probe.h"
#include "skips.h"
#include "uart.h"

/* simavr performs a wild access before it objects, so every address that an instruction can form is backed.
 */
enum { DATA_SPACE = 1 << 16, FLASH_SPACE = (1 << 24) + 1024 };
enum { ERASED = 0xffff };

avr_t *chip;

static uint32_t bootloader_address = UINT32_MAX;
static bool flash_unexamined = true;
static bool has_misread_skip;

static uint16_t word_at(uint32_t address)
{
    return (uint16_t)(chip->flash[address] | chip->flash[address + 1] << 8);
}

static uint8_t *enlarged(uint8_t *memory, size_t used, size_t size)
{
    uint8_t *larger = calloc(size, 1);
    if (!larger)
        err(1, "no memory for the chip");
    memcpy(larger, memory, used);
    free(memory);
    return larger;
}

static void sleep_no_time(avr_t *avr, avr_cycle_count_t cycles)
{
    (void)avr;
    (void)cycles;
}

/* As on an Arduino, whose lock bits protect the bootloader. Answering -1 passes the request on to simavr. */
static int filter_flash_writes(avr_io_t *module, uint32_t request, void *parameter)
{
    (void)module;
    (void)parameter;
    if (request != AVR_IOCTL_FLASH_SPM)
        return -1;
    uint32_t address = (uint32_t)(chip->data[R_ZL] | chip->data[R_ZH] << 8);
    if (chip->rampz)
        address |= (uint32_t)chip->data[chip->rampz] << 16;
    if (!chip_in_bootloader() || address >= bootloader_address)
        return 0;
    chip_flash_changed();
    return -1;
}

void chip_create(const char *name, uint32_t hz)
{
    static avr_io_t flash_filter = {.kind = "flash filter", .ioctl = filter_flash_writes};

    faults_take_over_log();
    chip = avr_make_mcu_by_name(name);
    if (!chip || avr_init(chip) != 0)
        errx(1, "simavr has no chip called %s", name);
    chip->frequency = hz;
    chip->sleep = sleep_no_time;
    chip->data = enlarged(chip->data, chip->ramend + 1u, DATA_SPACE);
    chip->flash = enlarged(chip->flash, chip->flashend + 1u, FLASH_SPACE);
    avr_register_io(chip, &flash_filter);
    uart_attach(chip);
    faults_attach(chip);
}

void chip_install_bootloader(const char *path, uint32_t address)
{
    hex_load(path, chip->flash, 0, chip->flashend + 1);
    chip->reset_pc = bootloader_address = address;
    chip_flash_changed();
}

bool chip_in_bootloader(void)
{
    return chip->pc >= bootloader_address;
}

void chip_flash_changed(void)
{
    flash_unexamined = true;
    chip->run_cycle_count = 1;
}

void chip_reset(void)
{
    /* A watchdog reset that is due has replaced chip->run, and would undo this one. */
    if (chip->run != avr_callback_run_raw)
        chip->run(chip);
    avr_reset(chip);
    /* Optiboot listens only after an external reset. */
    avr_regbit_set(chip, chip->reset_flags.extrf);
    uart_reset();
    faults_reset();
}

bool chip_idle(void)
{
    bool blank = !chip_in_bootloader() && word_at(0) == ERASED;
    return blank || chip->state == cpu_Done || uart_starved();
}

static void run_one_instruction(void)
{
    chip->run_cycle_count = chip->run_cycle_limit = 1;
    if (chip->pc > chip->flashend)
        chip->run(chip);
    else if (probe_wants_events())
        events_step(chip);
    else
        skips_step(chip);
}

void chip_run(uint32_t cycles)
{
    if (flash_unexamined)
        has_misread_skip = skips_any_misread(chip);
    flash_unexamined = false;

    /* Left to itself simavr runs twice as fast, so only an image that needs it goes step by step. */
    bool stepping = has_misread_skip || probe_wants_events();
    avr_cycle_count_t end = chip->cycle + cycles;
    while (chip->cycle < end && !flash_unexamined) {
        if (stepping) {
            run_one_instruction();
        } else {
            chip->run_cycle_limit = end - chip->cycle;
            chip->run(chip);
        }
        if (chip->state == cpu_Crashed) {
            /* A real chip that runs wild mostly ends up at address 0, with RAM as it left it. */
            faults_report();
            avr_reset(chip);
            chip->pc = 0;
            return;
        }
        if (chip->state == cpu_Done || uart_starved())
            return;
    }
}
