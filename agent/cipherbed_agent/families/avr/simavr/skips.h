/* simavr 1.6 takes adiw and sbiw for two-word instructions if the low four bits of their constant are 12 to
 * 15, so a skip over one also skips the next instruction. avr-gcc emits such pairs from ordinary C.
 */
#ifndef SKIPS_H
#define SKIPS_H

#include <stdbool.h>

#include <simavr/sim_avr.h>

bool skips_misread(const avr_t *avr, uint32_t address);

/* Whether flash holds such a pair, as code or by chance in a table. */
bool skips_any_misread(const avr_t *avr);

/* Run the instruction at the program counter, rightly. simavr must be set to run one at a time. */
void skips_step(avr_t *avr);

#endif
