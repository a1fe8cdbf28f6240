/* Follows secrets through AVR instructions. Registers have their taints at their data addresses. */
#ifndef SECRETS_H
#define SECRETS_H

#include "decode.h"

/* Registers and flags are public when a call begins. */
void secrets_call_begins(void);

/* For the instruction that is about to run. */
void secrets_step(const avr_t *avr, const instruction *one);

#endif
