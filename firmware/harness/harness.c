#include "platform.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "frames are sent as they lie in memory"
#endif

enum { LINK_VERSION = 1, REQUEST_MARK = 0xc5, REPLY_MARK = 0xc6 };
enum { HELLO, WRITE, READ, FILL, CHECKSUM, CALL_PLAIN, CALL_TIMED, CALL_PAINTED };
enum { DONE, STARTED, DAMAGED, REFUSED, BANNER };

cb_request cb_current;
int16_t cb_status;

static uint32_t frame_crc;
static bool guard_broken_at_reset;

/* A call is the one request that can't be done twice, so its answer is kept in case the agent asks again. */
static struct {
    cb_cost cost;
    int16_t status;
    uint8_t sequence; /* 0, which no request has, if there is no answer */
} last_call;

static void add_to_crc(uint8_t byte)
{
    uint32_t crc = frame_crc ^ byte;
    for (uint8_t bit = 0; bit < 8; bit++) {
        uint8_t low = crc & 1;
        crc >>= 1;
        if (low)
            crc ^= UINT32_C(0xedb88320);
    }
    frame_crc = crc;
}

static void put(uint8_t byte)
{
    add_to_crc(byte);
    cb_platform_put(byte);
}

static void put_all(const void *data, size_t length)
{
    for (const uint8_t *byte = data; length--; byte++)
        put(*byte);
}

static void begin_reply(uint8_t type, size_t length)
{
    cb_platform_put(REPLY_MARK);
    frame_crc = UINT32_MAX;
    put(cb_current.sequence);
    put(type);
    put((uint8_t)length);
    put((uint8_t)(length >> 8));
}

static void end_reply(void)
{
    uint32_t crc = ~frame_crc;
    for (uint8_t i = 0; i < 4; i++, crc >>= 8)
        cb_platform_put((uint8_t)crc);
    cb_platform_flush();
}

static void reply(uint8_t type, const void *data, size_t length)
{
    begin_reply(type, length);
    put_all(data, length);
    end_reply();
}

/* Receive bytes and their CRC-32. Over both, the CRC register always ends at the same residue. */
static bool receive(void *data, size_t length)
{
    frame_crc = UINT32_MAX;
    for (uint8_t *byte = data; length--; byte++)
        add_to_crc(*byte = cb_platform_get());
    for (uint8_t i = 0; i < 4; i++)
        add_to_crc(cb_platform_get());
    return frame_crc == UINT32_C(0xdebb20e3);
}

static inline __attribute__((always_inline)) void put_identity(bool guard_broken)
{
    put(LINK_VERSION);
    put(guard_broken);
    for (uint8_t i = 0; i < sizeof cb_build_id; i++)
        put(cb_rom8(&cb_build_id[i]));
}

static void identify(uint8_t type, bool guard_broken)
{
    begin_reply(type, 2 + sizeof cb_build_id);
    put_identity(guard_broken);
    end_reply();
}

#ifndef __AVR__
void cb_announce_fault(bool guard_broken, const cb_fault *fault)
{
    begin_reply(BANNER, 2 + sizeof cb_build_id + sizeof *fault);
    put_identity(guard_broken);
    put_all(fault, sizeof *fault);
    end_reply();
}
#endif

void cb_announce(bool guard_broken)
{
    identify(BANNER, guard_broken);
}

/* Xorshift32 (Marsaglia, 2003), low byte first. The state is left in the request, for the reply. */
static void fill(uint8_t *data, size_t length)
{
    uint32_t state = cb_current.argument[2];
    for (size_t i = 0; i < length; i++) {
        if (i % 4 == 0) {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            cb_current.argument[2] = state;
        }
        data[i] = ((const uint8_t *)&cb_current.argument[2])[i % 4];
    }
}

static void checksum(const uint8_t *data, size_t length)
{
    frame_crc = ~cb_current.argument[2];
    while (length--)
        add_to_crc(*data++);
    cb_current.argument[2] = ~frame_crc;
}

/* The bytes that the request names, or NULL if they don't all lie in a buffer. */
static __attribute__((noinline)) uint8_t *requested_bytes(void)
{
    cb_buffer buffer;
    if (cb_current.target >= cb_rom8(&cb_buffer_count))
        return NULL;
    cb_rom_copy(&buffer, &cb_buffers[cb_current.target], sizeof buffer);
    if (cb_current.argument[0] > buffer.size || cb_current.argument[1] > buffer.size - cb_current.argument[0])
        return NULL;
    return (uint8_t *)buffer.data + cb_current.argument[0];
}

static void serve_buffer(void)
{
    uint8_t *data = requested_bytes();
    size_t length = (size_t)cb_current.argument[1];

    if (!data) {
        reply(REFUSED, NULL, 0);
    } else if (cb_current.command == WRITE) {
        reply(receive(data, length) ? DONE : DAMAGED, NULL, 0);
    } else if (cb_current.command == READ) {
        reply(DONE, data, length);
    } else {
        if (cb_current.command == FILL)
            fill(data, length);
        else
            checksum(data, length);
        reply(DONE, &cb_current.argument[2], 4);
    }
}

static void serve_call(void)
{
    if (cb_current.sequence != last_call.sequence) {
        cb_entry entry;
        cb_rom_copy(&entry, &cb_entries[cb_current.target], sizeof entry);
        reply(STARTED, NULL, 0);
        memset(&last_call, 0, sizeof last_call);
        cb_status = 0;
        if (cb_current.command == CALL_TIMED)
            cb_platform_time(entry, &last_call.cost);
        else if (cb_current.command == CALL_PAINTED)
            cb_platform_paint(entry, cb_current.paint, &last_call.cost);
        else
            cb_platform_call(entry);
        if (cb_platform_guard_broken()) {
            cb_announce(true);
            return;
        }
        last_call.status = cb_status;
        last_call.sequence = cb_current.sequence;
    }
    reply(DONE, &last_call, sizeof last_call.cost + sizeof last_call.status);
}

void cb_serve(bool guard_broken)
{
    guard_broken_at_reset = guard_broken;
    cb_announce(guard_broken);
    for (;;) {
        if (cb_platform_get() != REQUEST_MARK)
            continue;
        if (!receive(&cb_current, sizeof cb_current)) {
            reply(DAMAGED, NULL, 0);
            continue;
        }
        if (cb_current.sequence != last_call.sequence || cb_current.command < CALL_PLAIN)
            last_call.sequence = 0;

        if (cb_current.command == HELLO)
            identify(DONE, guard_broken_at_reset);
        else if (cb_current.command < CALL_PLAIN)
            serve_buffer();
        else if (cb_current.command <= CALL_PAINTED && cb_current.target < cb_rom8(&cb_entry_count))
            serve_call();
        else
            reply(REFUSED, NULL, 0);
    }
}
