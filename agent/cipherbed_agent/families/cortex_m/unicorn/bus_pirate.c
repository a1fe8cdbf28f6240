#include "bus_pirate.h"

#include <string.h>

#include "debug.h"

enum { BIT_BANG = 0x00, RAW_WIRE = 0x05, READ_BYTE = 0x06, READ_BIT = 0x07, BULK_WRITE = 0x10, DONE = 1 };
enum { ACK_OK = 1, ACK_FAULT = 4, ACK_BITS = 3, DATA_BYTES = 4 };

static bool is_raw;
static unsigned bulk_left, bulk_length;
static uint8_t bulk[16];

static uint64_t answer_bits;  /* what the chip puts on the wire next, lowest first */
static uint8_t pending_write; /* the request whose data comes next, or 0 */

/* From bit 0: start, access port, read, two address bits, parity, stop and park. */
static bool is_request(uint8_t byte)
{
    return (byte & 0xc1) == 0x81 && !__builtin_parity(byte & 0x3e);
}

static unsigned address_of(uint8_t request)
{
    return request >> 1 & 12;
}

/* OpenOCD sends each request as one byte, and its data as five. All else is resets and idle clocks. */
static void clock_out(void)
{
    const uint8_t request = bulk[0];
    if (pending_write && bulk_length == DATA_BYTES + 1) {
        uint32_t value;
        memcpy(&value, bulk, sizeof value);
        debug_write(pending_write & 2, address_of(pending_write), value);
    }
    pending_write = 0;
    if (bulk_length != 1 || !is_request(request))
        return;
    if (!debug_accepts(request & 2)) {
        answer_bits = ACK_FAULT;
    } else if (request & 4) {
        const uint32_t value = debug_read(request & 2, address_of(request));
        answer_bits = ACK_OK | ((uint64_t)__builtin_parity(value) << 32 | value) << ACK_BITS;
    } else {
        answer_bits = ACK_OK;
        pending_write = request;
    }
}

static uint8_t clock_in(unsigned bits)
{
    const uint8_t taken = (uint8_t)(answer_bits & ((1u << bits) - 1));
    answer_bits >>= bits;
    return taken;
}

/* Returns the length of the reply. */
static size_t hear(uint8_t byte, uint8_t *reply)
{
    *reply = DONE;
    if (bulk_left) {
        bulk[bulk_length - bulk_left] = byte;
        if (!--bulk_left)
            clock_out();
    } else if (byte == BIT_BANG || (!is_raw && byte == RAW_WIRE)) {
        is_raw = byte == RAW_WIRE;
        memcpy(reply, is_raw ? "RAW1" : "BBIO1", 5);
        return is_raw ? 4 : 5;
    } else if (is_raw && (byte == READ_BYTE || byte == READ_BIT)) {
        *reply = clock_in(byte == READ_BYTE ? 8 : 1);
    } else if (is_raw && (byte & 0xf0) == BULK_WRITE) {
        bulk_left = bulk_length = (byte & 15u) + 1;
    }
    return 1;
}

void bus_pirate_hear(const port *line, const port_news *news)
{
    static uint8_t replies[5 * PORT_READ_BYTES];
    size_t length = 0;
    if (news->opened) {
        is_raw = false;
        bulk_left = pending_write = 0;
    }
    for (size_t i = 0; i < news->length; i++)
        length += hear(news->data[i], replies + length);
    port_write(line, replies, length);
}
