#include "lattice/ml_kem_zetas.h"

#define LISTED(z) z,

/* Calls `emit` for each zeta, with its number in .Lnumber. */
.macro each_zeta emit
    .set .Lnumber, 0
    .irp z, CB_ML_KEM_ZETAS(LISTED)
        .ifnb \z
            \emit   \z
            .set .Lnumber, .Lnumber + 1
        .endif
    .endr
.endm
