/* Rho and pi for the assembler (FIPS 202, 3.2.2 and 3.2.3). To it, a true comparison is all ones. */
#include "constants.h"

#define BITS_IF_FROM(to, from, bits) + ((.Lfrom == from) & bits)

/* Lane (x, y) of chi's input is lane .Lfrom, of column .Lcolumn, rotated left by .Lbits. */
.macro find_source x, y
    .set .Lcolumn, ((\x) + 3 * (\y)) % 5
    .set .Lfrom, .Lcolumn + 5 * (\x)
    .set .Lbits, 0 CB_KECCAK_MOVES(BITS_IF_FROM)
.endm

/* Calls a macro with each round constant. */
.macro each_round_constant emit
    .irp constant, CB_KECCAK_ROUND_CONSTANTS(CB_KECCAK_LISTED)
        .ifnb \constant
            \emit \constant
        .endif
    .endr
.endm
