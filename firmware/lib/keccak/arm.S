/* Keccak-f[1600] for interleaved_sponge.c, on any 32-bit ARM. Word 2n + h of the state is half h of lane n,
 * and half 0 has the even bits.
 */
#include "common/arm.inc"
#include "moves.inc"

/* To rotate a lane left by `bits`, rotate this half of the result left by so many. */
#define HALF_ROTATION(bits, half) (((bits) + 1 - (half)) >> 1)

#if defined(__thumb__) && !defined(__thumb2__)
#include "arm/permute_thumb1.inc"
#else
#include "arm/lags.inc"
#include "arm/lanes.inc"
#include "arm/permute.inc"
#endif

.macro interleaved constant
    .word CB_KECCAK_EVEN_BITS(\constant), CB_KECCAK_ODD_BITS(\constant)
.endm

    .section .rodata.cb_keccak_round_constants, "a", %progbits
    .balign 4
round_constants:
    each_round_constant interleaved

#if defined(__linux__) && defined(__ELF__)
    .section .note.GNU-stack, "", %progbits
#endif
