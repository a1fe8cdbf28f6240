/* A chip that serves the link by itself, and takes its own faults. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>

void board_reset(void);
/* Whether only a byte or a reset can make it do anything. */
bool board_is_idle(void);
/* For a few milliseconds at most. */
void board_run(void);

#endif
