/* A Bus Pirate in its binary raw-wire mode, wired to the chip's SWD pins. Of OpenOCD's adapters that speak
 * SWD, it is the one that needs only a serial port.
 */
#ifndef BUS_PIRATE_H
#define BUS_PIRATE_H

#include "port.h"

void bus_pirate_hear(const port *line, const port_news *news);

#endif
