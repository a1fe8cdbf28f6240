/* Keccak-f[1600], in the pieces that suit the CPU. */
#include <stdint.h>

#if defined(__AVR__)
#include "permute_bytes.h"
#elif SIZE_MAX <= 0xffffffff
#include "permute_words.h"
#else
#include "permute_lanes.h"
#endif
