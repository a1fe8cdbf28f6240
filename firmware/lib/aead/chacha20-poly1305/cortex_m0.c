/* The assembly needs a long multiplication in constant time, so a Cortex-M0+ takes the C. */
#include "poly1305.h"

#if !CB_HAS_MUL64
#include "poly1305_block.c"
#endif
