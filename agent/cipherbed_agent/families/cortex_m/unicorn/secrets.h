/* Follow secrets through Thumb instructions. */
#ifndef SECRETS_H
#define SECRETS_H

#include "decode.h"

/* Registers and flags are public when a call begins. */
void secrets_call_begins(void);

/* With the arguments of core.h's observer. */
void secrets_step(uint32_t pc, const instruction *one, unsigned code, bool in_block, bool runs);

#endif
