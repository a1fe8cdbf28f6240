/* The assembly needs Thumb-2, so a Cortex-M0+ takes the C. */
#include "blocks.h"

#ifndef __thumb2__
#include "portable.c"
#endif
