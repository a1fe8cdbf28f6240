#ifndef CB_AVR_MEASURE_H
#define CB_AVR_MEASURE_H

#include <stdbool.h>

/* Arm the stack guard. Returns whether it had been broken before the reset. */
bool cb_avr_arm_guard(void);

/* Measure what measuring costs, on this very chip. */
void cb_avr_calibrate(void);

#endif
