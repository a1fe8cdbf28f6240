/* The field of P-256, and the slots of fep256_formulas.inc. As in ../p256_field.h, numbers are times 2^256.
 */
#ifndef CB_FEP256_H
#define CB_FEP256_H

#include "fe.h"

/* P is (P_X / P_Z^2, P_Y / P_Z^3), and Q is (Q_X, Q_Y). */
#define P_X 1
#define P_Y 2
#define P_Z 3
#define Q_X 4
#define Q_Y 5
#define ZERO 6
#define FACTOR 7
#define T_0 8
#define T_1 9
#define T_2 10
#define P256_SLOTS 11

#ifndef __ASSEMBLER__

cb_formula cb_fep256_subtract, cb_fep256_multiply;
cb_formula cb_jacobian_double, cb_jacobian_add, cb_jacobian_add_same_z, cb_jacobian_sign, cb_jacobian_rescale;

/* A number to import is at most the prime, and so is one that is exported. */
#if CB_FE_WORDS == 8
#define cb_fep256_import(a) ((void)(a))
#define cb_fep256_export(a) ((void)(a))
#else
void cb_fep256_import(cb_fe *a);
void cb_fep256_export(cb_fe *a);
#endif

#endif
#endif
