/* UART0 for firmware that polls it. Bytes take no time, which is what makes an emulated board quick. */
#ifndef UART_H
#define UART_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <simavr/sim_avr.h>

void uart_attach(avr_t *avr);
void uart_reset(void);

/* From now on bytes are lost, both ways, unless the firmware has set about this speed. */
void uart_set_line_speed(uint32_t baud);

/* Bytes for the firmware. What exceeds the room is lost. */
size_t uart_room(void);
void uart_give(const uint8_t *data, size_t length);

/* What the firmware has sent since the last call. The bytes last until the chip runs again. */
size_t uart_take(const uint8_t **data);

/* Whether the application is doing nothing but wait for a byte. */
bool uart_starved(void);

#endif
