/* The bytes on their way to and from the chip's UART. None takes time, and none is lost to an overrun. */
#ifndef UART_H
#define UART_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- The line's side ---- */

void uart_give(const uint8_t *data, size_t length);
/* What the chip has sent since this was last asked. */
size_t uart_take(const uint8_t **data);
/* Bytes pass only if the chip's speed is near this. With 0, any speed will do. */
void uart_set_line_speed(uint32_t baud);
/* Whether the program does nothing but wait for a byte. */
bool uart_is_waiting(void);

/* ---- The chip's side ---- */

void uart_reset(void);
bool uart_has_byte(void);
uint8_t uart_receive(void);
void uart_send(uint8_t byte);

#endif
