/* The chip as a debugger sees it: a debug port with one memory port (ARM Debug Interface v5), and the core's
 * registers for halting.
 */
#ifndef DEBUG_H
#define DEBUG_H

#include <stdbool.h>
#include <stdint.h>

/* If not, the answer is FAULT. */
bool debug_accepts(bool access_port);
/* `address` is 0, 4, 8 or 12. */
uint32_t debug_read(bool access_port, unsigned address);
void debug_write(bool access_port, unsigned address, uint32_t value);

bool debug_is_halted(void);

#endif
