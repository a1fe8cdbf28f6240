/* What differs between chips, beside cb_platform_get and cb_platform_put. Each chip's file supplies it. */
#ifndef CB_CHIP_H
#define CB_CHIP_H

#include "platform.h"

#define REGISTER8(address) (*(volatile uint8_t *)(address))
#define REGISTER16(address) (*(volatile uint16_t *)(address))
#define REGISTER32(address) (*(volatile uint32_t *)(address))

enum { CB_STEP_CYCLES = 1024 };

/* A clock of CB_CLOCK_HZ with no wait states, the UART, and the counter of steps. */
void cb_chip_start(void);

/* A counter of 32 bits that goes up once in CB_STEP_CYCLES. */
uint32_t cb_chip_steps(void);

/* Make a pin an output, and set it. Pins are counted through all ports, from PA0. */
void cb_chip_set_pin(unsigned pin, bool high);

#endif
