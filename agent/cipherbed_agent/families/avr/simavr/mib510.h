/* The programmer on Crossbow's MIB510 and MIB520: STK500 version 1, woken and dismissed by a phrase. */
#ifndef MIB510_H
#define MIB510_H

#include "port.h"

/* Handle what came in on the programming port, and answer there. */
void mib510_hear(const port *line, const port_news *news);

/* Whether the programmer is holding the chip in reset. */
bool mib510_programming(void);

#endif
