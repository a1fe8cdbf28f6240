#include "debug.h"

#include <string.h>

#include "board.h"
#include "bus.h"
#include "core.h"

#define AIRCR 0xe000ed0c
#define DFSR 0xe000ed30
#define DHCSR 0xe000edf0
#define DCRSR 0xe000edf4
#define DCRDR 0xe000edf8
#define DEMCR 0xe000edfc

enum { IDENTITY = 0, ABORT = 0, CONTROL_STATUS = 4, SELECT = 8 };
enum { CSW = 0x00, TAR = 0x04, DRW = 0x0c, BANKED = 0x10, IDR = 0xfc };
enum { STICKY_ERROR = 1 << 5, CLEAR_STICKY_ERROR = 1 << 2, POWER_REQUESTS = 0x50000000, INCREMENT = 1 << 4 };
enum {
    DEBUG_KEY = 0xa05f,
    DEBUG_ENABLED = 1,
    HALT = 2,
    READY = 1 << 16,
    HALTED = 1 << 17,
    WAS_RESET = 1 << 25
};
enum { RESET_KEY = 0x05fa, SYSTEM_RESET = 4, CATCH_RESET = 1, WRITES = 1 << 16 };
enum { XPSR = 16, MAIN_SP = 17, THUMB = 1 << 24 };

static uint32_t power, selected, posted, csw, tar;
static bool has_error;
/* A reset leaves these alone. */
static uint32_t control, exception_control, transferred;
static bool was_reset;

bool debug_is_halted(void)
{
    return (control & (DEBUG_ENABLED | HALT)) == (DEBUG_ENABLED | HALT);
}

static void transfer_register(uint32_t request)
{
    const unsigned number = (request & 0x7f) == MAIN_SP ? SP : request & 0x7f;
    if (request & WRITES) {
        if (number <= PC)
            core_set_register(number, transferred);
    } else if (number > PC) {
        transferred = number == XPSR ? THUMB : 0;
    } else {
        transferred = core_register(number) & (number == PC ? ~UINT32_C(1) : UINT32_MAX);
    }
}

static uint8_t *in_ram(uint32_t address)
{
    return address - RAM_START < chip->ram_bytes ? core_ram + (address - RAM_START) : NULL;
}

static bool is_flash(uint32_t address)
{
    return address - chip->flash_start < chip->flash_bytes;
}

/* Bytes travel in the lanes of their addresses, so a whole word suits every size. */
static uint32_t read_memory(uint32_t address)
{
    uint32_t value;
    address &= ~UINT32_C(3);
    if (is_flash(address) || in_ram(address)) {
        memcpy(&value, is_flash(address) ? core_flash + (address - chip->flash_start) : in_ram(address), 4);
    } else if (address == DHCSR) {
        value = control | READY | (debug_is_halted() ? HALTED : 0) | (was_reset ? WAS_RESET : 0);
        was_reset = false;
    } else {
        value = address == DCRDR   ? transferred
                : address == DEMCR ? exception_control
                : address == DFSR  ? debug_is_halted()
                                   : bus_read(address, 4);
    }
    return value;
}

static void write_memory(uint32_t address, unsigned bytes, uint32_t lanes)
{
    address -= address % bytes;
    const uint32_t value = lanes >> 8 * (address % 4);
    if (is_flash(address)) {
        has_error |= bytes != 4 || !chip->program(address, value);
    } else if (in_ram(address)) {
        memcpy(in_ram(address), &value, bytes);
    } else if (address == DHCSR) {
        control = value >> 16 == DEBUG_KEY ? value & 15 : control;
    } else if (address == DCRSR) {
        transfer_register(value);
    } else if (address == DCRDR || address == DEMCR) {
        *(address == DCRDR ? &transferred : &exception_control) = value;
    } else if (address == AIRCR && value >> 16 == RESET_KEY && value & SYSTEM_RESET) {
        board_reset();
        was_reset = true;
        control = (control & ~(uint32_t)HALT) | (exception_control & CATCH_RESET ? HALT : 0);
    } else {
        bus_write(address, bytes, value);
    }
}

static unsigned access_bytes(void)
{
    return (csw & 7) < 2 ? 1u << (csw & 7) : 4;
}

/* Where an access to the memory port's register goes. The address counts on within 1 KB, or 4 on an M4. */
static uint32_t next_address(unsigned number)
{
    const uint32_t address = number == DRW ? tar : (tar & ~UINT32_C(15)) + number - BANKED;
    const uint32_t counted = chip->is_m4 ? 4095 : 1023;
    if (number == DRW && csw & INCREMENT)
        tar = (tar & ~counted) | ((tar + access_bytes()) & counted);
    return address;
}

static bool reaches_memory(unsigned number)
{
    return number >= DRW && number < BANKED + 16;
}

bool debug_accepts(bool access_port)
{
    return !access_port || !has_error;
}

uint32_t debug_read(bool access_port, unsigned address)
{
    const unsigned number = (selected & 0xf0) | address;
    const uint32_t earlier = posted;
    if (!access_port && address == IDENTITY)
        return chip->debug_port_id;
    if (!access_port)
        return address == CONTROL_STATUS ? power | power << 1 | (has_error ? STICKY_ERROR : 0) : posted;
    /* A read of a memory port gives the result of the one before. */
    if (selected >> 24)
        posted = 0;
    else if (reaches_memory(number))
        posted = read_memory(next_address(number));
    else
        posted = number == CSW ? csw : number == TAR ? tar : number == IDR ? chip->access_port_id : 0;
    return earlier;
}

void debug_write(bool access_port, unsigned address, uint32_t value)
{
    const unsigned number = (selected & 0xf0) | address;
    if (!access_port) {
        has_error = has_error && !(address == ABORT && value & CLEAR_STICKY_ERROR);
        power = address == CONTROL_STATUS ? value & POWER_REQUESTS : power;
        selected = address == SELECT ? value : selected;
    } else if (reaches_memory(number)) {
        write_memory(next_address(number), access_bytes(), value);
    } else if (number == CSW) {
        csw = value & ~UINT32_C(0x20); /* It has no packed transfers. */
    } else if (number == TAR) {
        tar = value;
    }
}
