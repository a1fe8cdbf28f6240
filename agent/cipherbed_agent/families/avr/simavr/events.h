/* Tells the probe what each AVR instruction does. Data addresses are as in an ELF file, from 0x800000. */
#ifndef EVENTS_H
#define EVENTS_H

#include <simavr/sim_avr.h>

/* Runs the instruction at the program counter. The outermost indirect call counts as the probe's call. */
void events_step(avr_t *avr);

#endif
