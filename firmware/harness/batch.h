/* Timing by a wall clock, for the host and for real Linux boards. */
#ifndef CB_BATCH_H
#define CB_BATCH_H

#include "platform.h"

/* The platform's clock, in nanoseconds. */
uint64_t cb_now(void);

/* The nanoseconds that a batch must last for the clock's step to be 0.1% of it. */
uint64_t cb_least_batch(void);

/* Repeat `entry`, each time from the same state, until a batch lasts `least` nanoseconds. */
void cb_time_batch(cb_entry entry, uint64_t least, cb_cost *cost);

#endif
