#include "uart.h"

#include <err.h>
#include <string.h>

#include <simavr/avr_uart.h>

enum { QUEUE_BYTES = 1 << 16 };
enum { RXC = 0x80, TXC = 0x40, UDRE = 0x20, SETTINGS = 0x03 };

/* Sending also reads the status, once a byte; only a run of close, fruitless reads is waiting. */
enum { STARVED_POLLS = 4, POLL_CYCLES = 64 };

static const avr_uart_t *registers;
static uint8_t input[QUEUE_BYTES], output[QUEUE_BYTES];
static size_t input_start, input_end, output_end;
static unsigned fruitless_polls;
static avr_cycle_count_t last_poll;
static bool speed_matters;
static uint32_t line_speed;

/* A frame of ten bits survives a difference of about 5%. */
static bool speeds_agree(avr_t *avr)
{
    if (!speed_matters)
        return true;
    uint32_t divisor = (uint32_t)avr_regbit_get(avr, registers->ubrrh) << 8;
    divisor += avr_regbit_get(avr, registers->ubrrl) + 1u;
    uint32_t speed = avr->frequency / divisor / (avr_regbit_get(avr, registers->u2x) ? 8 : 16);
    return speed * 20 > line_speed * 19 && speed * 20 < line_speed * 21;
}

static uint8_t read_status(avr_t *avr, avr_io_addr_t address, void *parameter)
{
    (void)parameter;
    uint8_t status = (avr->data[address] & SETTINGS) | TXC | UDRE;
    if (input_start < input_end && avr_regbit_get(avr, registers->rxen) && speeds_agree(avr))
        return status | RXC;

    if (avr_regbit_get(avr, registers->rxen))
        input_start = input_end = 0;
    /* A bootloader counts time while it waits, so it is never starved. */
    if (avr->reset_pc && avr->pc >= avr->reset_pc)
        return status;
    if (avr->cycle - last_poll > POLL_CYCLES)
        fruitless_polls = 0;
    last_poll = avr->cycle;
    if (fruitless_polls < STARVED_POLLS && ++fruitless_polls == STARVED_POLLS)
        avr->run_cycle_count = 1;
    return status;
}

static uint8_t read_data(avr_t *avr, avr_io_addr_t address, void *parameter)
{
    (void)avr;
    (void)address;
    (void)parameter;
    return input_start < input_end ? input[input_start++] : 0;
}

static void write_data(avr_t *avr, avr_io_addr_t address, uint8_t value, void *parameter)
{
    (void)address;
    (void)parameter;
    fruitless_polls = 0;
    if (output_end < QUEUE_BYTES && avr_regbit_get(avr, registers->txen) && speeds_agree(avr))
        output[output_end++] = value;
}

void uart_attach(avr_t *avr)
{
    for (avr_io_t *module = avr->io_port; module; module = module->next) {
        if (strcmp(module->kind, "uart") != 0)
            continue;
        avr_uart_t *uart = (avr_uart_t *)module;
        uart->flags = 0; /* or it sleeps on every poll, and copies output to the log */
        if (uart->name == '0')
            registers = uart;
    }
    if (!registers)
        errx(1, "the %s has no UART0", avr->mmcu);
    avr->io[AVR_DATA_TO_IO(registers->r_ucsra)].r.c = read_status;
    avr->io[AVR_DATA_TO_IO(registers->r_udr)].r.c = read_data;
    avr->io[AVR_DATA_TO_IO(registers->r_udr)].w.c = write_data;
}

void uart_reset(void)
{
    input_start = input_end = output_end = 0;
    fruitless_polls = 0;
}

void uart_set_line_speed(uint32_t baud)
{
    speed_matters = true;
    line_speed = baud;
}

size_t uart_room(void)
{
    return QUEUE_BYTES - input_end;
}

void uart_give(const uint8_t *data, size_t length)
{
    if (length > uart_room())
        length = uart_room();
    memcpy(input + input_end, data, length);
    input_end += length;
    if (length)
        fruitless_polls = 0;
}

size_t uart_take(const uint8_t **data)
{
    size_t length = output_end;
    *data = output;
    output_end = 0;
    return length;
}

bool uart_starved(void)
{
    return fruitless_polls == STARVED_POLLS && registers->io.avr->cycle - last_poll <= POLL_CYCLES;
}
