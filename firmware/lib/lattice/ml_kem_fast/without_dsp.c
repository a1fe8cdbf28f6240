/* A Cortex-M that lacks the M4's instructions has the kernels in C. */
#include "kernels.h"

#ifndef __ARM_FEATURE_DSP
#include "packing.c"
#include "ring.c"
#include "sampling.c"
#endif
