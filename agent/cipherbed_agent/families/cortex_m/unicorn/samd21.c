/* The ATSAMD21G18A, as the Arduino Zero wires it. Names are those of its data sheet. */
#include <string.h>

#include "bus.h"
#include "core.h"
#include "probe.h"
#include "uart.h"

enum {
    PM_APBCMASK = 0x40000420,
    SYSCTRL_OSC8M = 0x40000820,
    GCLK_CTRL = 0x40000c00, /* CLKCTRL is its upper half */
    DSU_DID = 0x41002018,
    NVMCTRL_CTRLA = 0x41004000,
    NVMCTRL_CTRLB = 0x41004004,
    NVMCTRL_PARAM = 0x41004008,
    NVMCTRL_INTFLAG = 0x41004014,
    NVMCTRL_STATUS = 0x41004018,
    NVMCTRL_ADDR = 0x4100401c,
    NVMCTRL_LOCK = 0x41004020,
    PORT = 0x41004400,
    PORTB_PMUX_20_TO_23 = 0x410044b8,
    PORTB_PINCFG_20_TO_23 = 0x410044d4,
    SERCOM5_CTRLA = 0x42001c00,
    SERCOM5_CTRLB = 0x42001c04,
    SERCOM5_BAUD = 0x42001c0c,
    SERCOM5_INTFLAG = 0x42001c18,
    SERCOM5_DATA = 0x42001c28,
    TC4_CTRLA = 0x42003000,
    TC4_COUNT = 0x42003010,
};
enum { PAGE_BYTES = 64, ROW_BYTES = 256, FLASH_BYTES = 256 << 10, BOOTLOADER_BYTES = 8 << 10 };
enum { COMMAND_KEY = 0xa500, ERASE_ROW = 0x02, WRITE_PAGE = 0x04, CLEAR_PAGE_BUFFER = 0x44 };
enum { PROGE = 1 << 2, LOCKE = 1 << 3, MANW = 1 << 7 };
enum { GCLK_SERCOM5_CORE = 25, GCLK_TC4_TC5 = 28 };

static uint64_t clocks_given;
static uint32_t page_buffer[PAGE_BYTES / 4], flash_errors;

static void reset(void)
{
    clocks_given = flash_errors = 0;
    *bus_word(SYSCTRL_OSC8M) = 0x382; /* divided by 8 */
    *bus_word(DSU_DID) = 0x10010305;
    *bus_word(NVMCTRL_CTRLB) = MANW;
    *bus_word(NVMCTRL_PARAM) = 3 << 16 | FLASH_BYTES / PAGE_BYTES;
    *bus_word(NVMCTRL_INTFLAG) = 1; /* ready */
    *bus_word(NVMCTRL_LOCK) = 0xffff;
}

static uint32_t baud(void)
{
    const bool has_clock = bus_has(PM_APBCMASK, 1 << 7) && clocks_given >> GCLK_SERCOM5_CORE & 1;
    const bool has_pins =
        bus_has(PORTB_PMUX_20_TO_23, 0x33000000) && bus_has(PORTB_PINCFG_20_TO_23, 0x01010000);
    if (!has_clock || !has_pins || *bus_word(SERCOM5_CTRLA) != 0x40310006 || !bus_has(SERCOM5_CTRLB, 3 << 16))
        return 0;
    const uint64_t clock_hz = 8000000 >> (*bus_word(SYSCTRL_OSC8M) >> 8 & 3);
    return (uint32_t)(clock_hz * (65536 - (*bus_word(SERCOM5_BAUD) & 0xffff)) / 65536 / 16);
}

static uint32_t count(void)
{
    static const unsigned prescalers[] = {1, 2, 4, 8, 16, 64, 256, 1024};
    if (!bus_has(PM_APBCMASK, 3 << 12) || !(clocks_given >> GCLK_TC4_TC5 & 1) || !bus_has(TC4_CTRLA, 0xa))
        return 0;
    return (uint32_t)(core_cycles / prescalers[*bus_word(TC4_CTRLA) >> 8 & 7]);
}

static uint32_t read_word(uint32_t address)
{
    switch (address) {
    case SERCOM5_INTFLAG:
        return 1 | (uint32_t)uart_has_byte() << 2;
    case SERCOM5_DATA:
        return uart_receive();
    case TC4_COUNT:
        return count();
    case NVMCTRL_STATUS:
        return flash_errors;
    default:
        return *bus_word(address);
    }
}

static void flash_command(uint32_t command)
{
    const uint32_t address = 2 * *bus_word(NVMCTRL_ADDR) % FLASH_BYTES;
    if (command != ERASE_ROW && command != WRITE_PAGE && command != CLEAR_PAGE_BUFFER) {
        probe_fault("the flash command 0x%x, which is not one of those that write an image", command);
        flash_errors |= PROGE;
    } else if (command != CLEAR_PAGE_BUFFER && address < BOOTLOADER_BYTES) {
        probe_fault("an attempt to change the bootloader, at 0x%x", address);
        flash_errors |= LOCKE;
    } else if (command == ERASE_ROW) {
        core_erase(address / ROW_BYTES * ROW_BYTES, ROW_BYTES);
    } else if (command == WRITE_PAGE) {
        core_program(address / PAGE_BYTES * PAGE_BYTES, page_buffer, PAGE_BYTES);
    }
    memset(page_buffer, 0xff, sizeof page_buffer);
}

static void write_word(uint32_t address, uint32_t value, uint32_t mask)
{
    const uint32_t in_port = (address - PORT) % 0x80;
    if (address == SERCOM5_DATA) {
        uart_send((uint8_t)value);
    } else if (address == GCLK_CTRL && mask >> 16 && value >> 30 & 1) {
        clocks_given |= UINT64_C(1) << (value >> 16 & 63);
    } else if (address == NVMCTRL_CTRLA && (value & 0xff00) == COMMAND_KEY) {
        flash_command(value & 0x7f);
    } else if (address == NVMCTRL_STATUS) {
        flash_errors &= ~value;
    } else if (address - PORT < 0x100 && in_port < 0x20 && in_port % 16) {
        /* DIR and OUT are each followed by registers that clear, set and toggle their bits. */
        uint32_t *bits = bus_word(address - in_port % 16);
        value &= mask;
        *bits = in_port % 16 == 4 ? *bits & ~value : in_port % 16 == 8 ? *bits | value : *bits ^ value;
    }
}

static bool program(uint32_t address, uint32_t value)
{
    page_buffer[address % PAGE_BYTES / 4] = value;
    *bus_word(NVMCTRL_ADDR) = address / 2;
    if (!bus_has(NVMCTRL_CTRLB, MANW) && address % PAGE_BYTES == PAGE_BYTES - 4)
        flash_command(WRITE_PAGE);
    return true;
}

const chip_type SAMD21 = {
    .name = "SAMD21",
    .flash_bytes = FLASH_BYTES,
    .ram_bytes = 32 << 10,
    .image_start = BOOTLOADER_BYTES,
    .cpu_id = 0x410cc601,
    .debug_port_id = 0x0bc11477,
    .access_port_id = 0x04770031,
    .reset = reset,
    .read = read_word,
    .write = write_word,
    .program = program,
    .baud = baud,
};
