/* Follows secrets through ARMv5TE instructions. */
#ifndef SECRETS_H
#define SECRETS_H

#include <stdint.h>
#include <unicorn/unicorn.h>

/* Registers and flags are public when a call begins. */
void secrets_call_begins(void);

/* For the instruction that is about to run, whether or not its condition holds. */
void secrets_step(uc_engine *uc, uint32_t pc, uint32_t word);

#endif
