/* Commands are those of Atmel's AVR061, as far as avrdude sends them to this programmer. */
#include "mib510.h"

#include <string.h>

#include <simavr/avr_eeprom.h>

#include "chip.h"

enum { BAUD = 115200, PAGE_BYTES = 256 };
enum { OK = 0x10, FAILED = 0x11, IN_SYNC = 0x14, NO_SYNC = 0x15, END_OF_COMMAND = 0x20 };
enum {
    GET_PARAMETER = 0x41,
    SET_DEVICE = 0x42,
    LOAD_ADDRESS = 0x55,
    UNIVERSAL = 0x56,
    WRITE_PAGE = 0x64,
    READ_PAGE = 0x74,
};

/* One more byte follows: 1 to begin programming, 0 to end it. */
static const uint8_t phrase[] = {0xaa, 0x55, 0x55, 0xaa, 0x17, 0x51, 0x31, 0x13};

static bool programming;
static uint8_t command[4 + PAGE_BYTES + 1];
static size_t received;
static uint32_t address;

/* As on a mote that has run TinyOS. They are remembered, and all but EESAVE have no effect. */
static uint8_t low_fuse = 0xff, high_fuse = 0xd9, extended_fuse = 0xff, lock_bits = 0xff;
enum { EESAVE = 0x08 };

static uint8_t *eeprom(void)
{
    avr_eeprom_desc_t whole = {.size = chip->e2end + 1};
    avr_ioctl(chip, AVR_IOCTL_EEPROM_GET, &whole);
    return whole.ee;
}

bool mib510_programming(void)
{
    return programming;
}

static void answer(const port *line, const uint8_t *data, size_t length, uint8_t last)
{
    uint8_t reply[1 + PAGE_BYTES + 1] = {IN_SYNC};
    if (length)
        memcpy(reply + 1, data, length);
    reply[1 + length] = last;
    port_write(line, reply, length + 2);
}

/* The chip's own serial programming instructions. */
static uint8_t instruct(const uint8_t instruction[4])
{
    uint8_t *cell = eeprom() + ((uint32_t)(instruction[1] << 8 | instruction[2]) & chip->e2end);
    if (instruction[0] == 0xa0)
        return *cell;
    if (instruction[0] == 0xc0)
        return *cell = instruction[3];
    switch (instruction[0] << 8 | instruction[1]) {
    case 0x3000:
        return chip->signature[instruction[2] % 3];
    case 0x5000:
        return low_fuse;
    case 0x5808:
        return high_fuse;
    case 0x5008:
        return extended_fuse;
    case 0xaca0:
        return low_fuse = instruction[3];
    case 0xaca8:
        return high_fuse = instruction[3];
    case 0xaca4:
        return extended_fuse = instruction[3] | 0xfc; /* unused bits read as ones */
    case 0x5800:
        return lock_bits;
    case 0xace0:
        return lock_bits &= instruction[3] | 0xc0;
    case 0xac80:
        lock_bits = 0xff;
        memset(chip->flash, 0xff, chip->flashend + 1);
        chip_flash_changed();
        if (high_fuse & EESAVE)
            memset(eeprom(), 0xff, chip->e2end + 1);
        return 0;
    default:
        return 0xff;
    }
}

static size_t page_length(void)
{
    return (size_t)(command[1] << 8 | command[2]);
}

static void transfer_page(const port *line)
{
    size_t length = page_length();
    if (command[3] != 'F' || length > PAGE_BYTES || address + length > chip->flashend + 1) {
        answer(line, NULL, 0, FAILED);
    } else if (command[0] == READ_PAGE) {
        answer(line, chip->flash + address, length, IN_SYNC); /* not OK, on this programmer */
    } else {
        for (size_t i = 0; i < length; i++)
            chip->flash[address + i] &= command[4 + i]; /* only an erase sets bits */
        chip_flash_changed();
        answer(line, NULL, 0, OK);
    }
}

static void obey(const port *line)
{
    uint8_t value = 1; /* any parameter: avrdude only prints the versions that it asks for */
    switch (command[0]) {
    case UNIVERSAL:
        value = instruct(command + 1);
        answer(line, &value, 1, OK);
        break;
    case GET_PARAMETER:
        answer(line, &value, 1, OK);
        break;
    case LOAD_ADDRESS:
        address = 2 * (uint32_t)(command[2] << 8 | command[1]);
        answer(line, NULL, 0, OK);
        break;
    case WRITE_PAGE:
    case READ_PAGE:
        transfer_page(line);
        break;
    default:
        answer(line, NULL, 0, OK);
    }
}

static size_t command_length(void)
{
    switch (command[0]) {
    case GET_PARAMETER:
        return 3;
    case LOAD_ADDRESS:
        return 4;
    case READ_PAGE:
        return 5;
    case UNIVERSAL:
        return 6;
    case SET_DEVICE:
        return 22;
    case WRITE_PAGE:
        return received < 3 || page_length() > PAGE_BYTES ? 5 : 5 + page_length();
    default:
        return 2;
    }
}

static void hear_phrase(const port *line, uint8_t byte)
{
    if (received <= sizeof phrase) {
        if (byte != phrase[received - 1]) {
            command[0] = byte;
            received = byte == phrase[0];
        }
        return;
    }
    received = 0;
    programming = byte != 0;
    chip_reset();
    answer(line, NULL, 0, OK);
}

void mib510_hear(const port *line, const port_news *news)
{
    if (news->opened)
        received = 0;
    if (!news->length || port_baud(line) != BAUD)
        return;
    for (size_t i = 0; i < news->length; i++) {
        uint8_t byte = command[received++] = news->data[i];
        if (!programming || command[0] == phrase[0]) {
            hear_phrase(line, byte);
        } else if (received == command_length()) {
            received = 0;
            if (byte == END_OF_COMMAND)
                obey(line);
            else
                port_write(line, &(uint8_t){NO_SYNC}, 1);
        }
    }
}
