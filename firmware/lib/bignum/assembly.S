/* The assembly back ends. For a C back end this file is empty. */
#include "options.h"

#if defined(CB_BN_AVR)
#include "avr/macros.inc"
#include "avr/rows.S"
#include "avr/strips.S"
#ifdef CB_BN_BACKEND_UNROLLED
#include "avr/leaves.S"
#include "avr/karatsuba.S"
#include "avr/montgomery.S"
#endif
#elif defined(CB_BN_ARM)
#include "../common/arm.inc"
#include "arm/rows.S"
#include "arm/strips.S"
#elif defined(CB_BN_THUMB)
#include "../common/arm.inc"
#include "thumb/sums.S"
#if CB_BN_STRIP > 1
#include "thumb/umaal.S"
#else
#include "thumb/halves.S"
#endif
#elif defined(CB_BN_X86_64)
#include "x86_64/rows.S"
#include "x86_64/strips.S"
#endif

#if defined(__linux__) && defined(__ELF__)
    .section .note.GNU-stack, "", %progbits
#endif
