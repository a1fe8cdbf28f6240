/* A Cortex-M without the instructions of ring_m4.S has the ring's kernels in C. */
#include "kernels.h"

#ifndef __ARM_FEATURE_DSP
#include "ring.c"
#endif
