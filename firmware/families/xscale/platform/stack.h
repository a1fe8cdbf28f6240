/* The stack that entries run on, and the signals that end a faulty one. */
#ifndef CB_STACK_H
#define CB_STACK_H

#include <stdbool.h>
#include <stdint.h>

extern uint8_t *cb_stack_top;

/* Whether this is the emulator, which offers the model's calls. */
extern bool cb_modelled;

bool cb_stack_setup(void);

#endif
