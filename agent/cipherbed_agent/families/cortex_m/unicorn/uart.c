#include "uart.h"

#include <stdlib.h>
#include <string.h>

#include "core.h"

enum { QUEUE_BYTES = 1 << 16, WAITING_POLLS = 4, POLL_CYCLES = 32, TOLERANCE_PERCENT = 3 };

static uint8_t input[QUEUE_BYTES], output[QUEUE_BYTES];
static size_t input_start, input_end, output_length;
static uint32_t line_speed;
static unsigned empty_polls;
static uint64_t last_poll;

static bool works(void)
{
    const int64_t baud = chip->baud();
    return baud && (!line_speed || llabs(baud - line_speed) * 100 <= TOLERANCE_PERCENT * baud);
}

void uart_give(const uint8_t *data, size_t length)
{
    input_end -= input_start;
    memmove(input, input + input_start, input_end);
    input_start = 0;
    length = length < QUEUE_BYTES - input_end ? length : QUEUE_BYTES - input_end;
    memcpy(input + input_end, data, length);
    input_end += length;
    empty_polls = length ? 0 : empty_polls;
}

size_t uart_take(const uint8_t **data)
{
    const size_t length = output_length;
    *data = output;
    output_length = 0;
    return length;
}

void uart_set_line_speed(uint32_t baud)
{
    line_speed = baud;
}

bool uart_is_waiting(void)
{
    return empty_polls >= WAITING_POLLS;
}

void uart_reset(void)
{
    input_start = input_end = output_length = empty_polls = 0;
}

bool uart_has_byte(void)
{
    if (input_start < input_end && !works())
        input_start = input_end;
    empty_polls = input_start == input_end && core_cycles - last_poll < POLL_CYCLES ? empty_polls + 1 : 0;
    last_poll = core_cycles;
    if (uart_is_waiting())
        core_yield();
    return input_start < input_end;
}

uint8_t uart_receive(void)
{
    return input_start < input_end ? input[input_start++] : 0;
}

void uart_send(uint8_t byte)
{
    empty_polls = 0;
    if (works() && output_length < QUEUE_BYTES)
        output[output_length++] = byte;
    if (output_length >= QUEUE_BYTES / 2)
        core_yield();
}
