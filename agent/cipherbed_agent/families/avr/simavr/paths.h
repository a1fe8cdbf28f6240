/* Whether a conditional branch or skip costs the same both ways. */
#ifndef PATHS_H
#define PATHS_H

#include <stdint.h>

#include <simavr/sim_avr.h>

/* The address at which all paths from the one at `pc` meet after the same number of cycles, or else 0. A path
 * through a call, a return or an indirect jump counts as unequal.
 */
uint32_t paths_meet(const avr_t *avr, uint32_t pc);

#endif
