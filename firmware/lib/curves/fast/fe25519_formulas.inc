/* The formulas over 2^255 - 19; fe.h has the rules. Where it can, a step reads the last step's result. */

FORMULA(cb_fe25519_add)
    ADD(LEFT, LEFT, RIGHT)
END_FORMULA

FORMULA(cb_fe25519_subtract)
    SUB(LEFT, LEFT, RIGHT)
END_FORMULA

FORMULA(cb_fe25519_multiply)
    MUL(LEFT, LEFT, RIGHT)
END_FORMULA

FORMULA(cb_fe25519_square)
    SQUARE(LEFT, LEFT)
END_FORMULA

/* Q = P + Q, and P = 2P or, on the condition, 2Q. The letters are those of RFC 7748, section 5. The sum is
 * the same either way round, so nothing is swapped.
 */
FORMULA(cb_ladder_step)
    ADD(T_0, P_X, P_Z)          /* A */
    SUB(P_Z, P_X, P_Z)          /* B */
    SUB(T_1, Q_X, Q_Z)          /* D */
    MUL(P_X, T_1, T_0)          /* DA */
    ADD(T_2, Q_X, Q_Z)          /* C */
    MUL(Q_Z, T_2, P_Z)          /* CB */
    ADD(ACC, Q_Z, P_X)
    SQUARE(Q_X, ACC)
    SUB(ACC, P_X, Q_Z)
    SQUARE(ACC, ACC)
    MUL(Q_Z, ACC, BASE)
    SELECT(ACC, P_Z, T_1)
    SQUARE(T_1, ACC)            /* BB */
    SELECT(ACC, T_0, T_2)
    SQUARE(T_0, ACC)            /* AA */
    SUB(T_2, T_0, T_1)          /* E */
    ADD_A24(ACC, T_1, T_2)
    MUL(P_Z, ACC, T_2)
    MUL(P_X, T_0, T_1)
END_FORMULA

/* The same without the sum. */
FORMULA(cb_ladder_double)
    SELECT(P_Z, P_Z, Q_Z)
    SELECT(P_X, P_X, Q_X)
    SUB(ACC, P_X, P_Z)
    SQUARE(T_1, ACC)
    ADD(ACC, P_X, P_Z)
    SQUARE(T_0, ACC)
    SUB(T_2, T_0, T_1)
    ADD_A24(ACC, T_1, T_2)
    MUL(P_Z, ACC, T_2)
    MUL(P_X, T_0, T_1)
END_FORMULA

/* P = 2P. The letters are those of RFC 8032, 5.1.4. Only an addition needs T, so that makes it from E and H.
 */
FORMULA(cb_edwards_double)
    ADD(ACC, P_X, P_Y)
    SQUARE(P_E, ACC)
    SQUARE(P_X, P_X)            /* A */
    SQUARE(P_Y, P_Y)            /* B */
    ADD(P_H, P_Y, P_X)
    SUB(P_E, P_H, P_E)
    SUB(P_Y, P_X, P_Y)          /* G */
    SQUARE(P_Z, P_Z)
    ADD(ACC, P_Z, P_Z)          /* C */
    ADD(P_X, ACC, P_Y)          /* F */
    MUL(P_Z, P_X, P_Y)
    MUL(P_X, P_X, P_E)
    MUL(P_Y, P_Y, P_H)
END_FORMULA

/* P = P + Q or, on the condition, P - Q, for any two points. It takes Q_SCALE as 1. */
FORMULA(cb_edwards_add)
    MUL(ACC, P_E, P_H)
    MUL(T_0, ACC, Q_PRODUCT)    /* C */
    SUB(P_E, P_Y, P_X)
    ADD(P_H, P_Y, P_X)
    SELECT(ACC, Q_DIFFERENCE, Q_SUM)
    MUL(P_E, ACC, P_E)          /* A */
    SELECT(ACC, Q_SUM, Q_DIFFERENCE)
    MUL(P_X, ACC, P_H)          /* B */
    ADD(P_H, P_X, P_E)
    SUB(P_E, P_X, P_E)
    ADD(P_Y, P_Z, T_0)          /* G and F, or F and G */
    SUB(T_0, P_Z, T_0)
    MUL(P_Z, T_0, P_Y)
    SELECT(ACC, T_0, P_Y)
    MUL(P_X, ACC, P_E)
    SELECT(ACC, P_Y, T_0)
    MUL(P_Y, ACC, P_H)
END_FORMULA

/* It comes before an addition whose Q_SCALE is not 1. */
FORMULA(cb_edwards_scale)
    MUL(P_Z, P_Z, Q_SCALE)
END_FORMULA

/* Q = P, with 2d in T_0. */
FORMULA(cb_edwards_to_addend)
    ADD(Q_SUM, P_Y, P_X)
    SUB(Q_DIFFERENCE, P_Y, P_X)
    ADD(Q_SCALE, P_Z, P_Z)
    MUL(ACC, P_E, P_H)
    MUL(Q_PRODUCT, ACC, T_0)
END_FORMULA
