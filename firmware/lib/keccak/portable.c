/* Keccak-f[1600], in the pieces that suit the CPU. */
#ifdef __AVR__
#include "permute_bytes.h"
#else
#include "permute_lanes.h"
#endif
