/* The formulas of P-256; fe.h has the rules. Where it can, a step reads the last step's result. */

FORMULA(cb_fep256_subtract)
    SUB(LEFT, LEFT, RIGHT)
END_FORMULA

FORMULA(cb_fep256_multiply)
    MUL(LEFT, LEFT, RIGHT)
END_FORMULA

/* P = 2P. With l = 3/2 (x - z^2)(x + z^2) and s = xy^2: x = l^2 - 2s, y = l(s - x) - y^4, z = yz. */
FORMULA(cb_jacobian_double)
    SQUARE(T_0, P_Z)
    ADD(T_1, T_0, P_X)
    SUB(ACC, P_X, T_0)
    MUL(T_0, ACC, T_1)
    HALVE(ACC, T_0)
    ADD(T_0, ACC, T_0)          /* l */
    MUL(P_Z, P_Y, P_Z)
    SQUARE(P_Y, P_Y)
    MUL(T_1, P_Y, P_X)          /* s */
    SQUARE(ACC, T_0)
    SUB(ACC, ACC, T_1)
    SUB(P_X, ACC, T_1)
    SUB(ACC, T_1, P_X)
    MUL(T_0, ACC, T_0)
    SQUARE(ACC, P_Y)
    SUB(P_Y, T_0, ACC)
END_FORMULA

/* P = P + Q or, on the condition, P - Q. With the differences h of x and r of y, and v = xh^2:
 * x = r^2 - h^3 - 2v, y = r(v - x) - yh^3, z = zh. If h is 0, z becomes 0; and x does too if r is.
 */
FORMULA(cb_jacobian_add)
    SQUARE(T_0, P_Z)
    MUL(T_1, T_0, P_Z)
    SUB(ACC, ZERO, Q_Y)
    SELECT(ACC, Q_Y, ACC)
    MUL(ACC, ACC, T_1)
    SUB(T_1, ACC, P_Y)          /* r */
    MUL(ACC, T_0, Q_X)
    SUB(FACTOR, ACC, P_X)       /* h */
    MUL(P_Z, FACTOR, P_Z)
    SQUARE(T_0, FACTOR)
    MUL(T_2, T_0, P_X)          /* v */
    MUL(T_0, T_0, FACTOR)
    MUL(P_Y, T_0, P_Y)
    SQUARE(ACC, T_1)
    SUB(ACC, ACC, T_0)
    SUB(ACC, ACC, T_2)
    SUB(P_X, ACC, T_2)
    SUB(ACC, T_2, P_X)
    MUL(ACC, ACC, T_1)
    SUB(P_Y, ACC, P_Y)
END_FORMULA

/* P = P + Q, where Q has P's z before and after (Meloni, 2007). FACTOR becomes the ratio of the two z. */
FORMULA(cb_jacobian_add_same_z)
    SUB(T_1, P_Y, Q_Y)          /* r */
    SUB(FACTOR, P_X, Q_X)       /* h */
    MUL(P_Z, FACTOR, P_Z)
    SQUARE(T_0, FACTOR)
    MUL(Q_X, T_0, Q_X)          /* v */
    MUL(T_0, T_0, P_X)          /* v + h^3 */
    SUB(ACC, T_0, Q_X)
    MUL(Q_Y, ACC, Q_Y)
    SQUARE(ACC, T_1)
    SUB(ACC, ACC, T_0)
    SUB(P_X, ACC, Q_X)
    SUB(ACC, Q_X, P_X)
    MUL(ACC, ACC, T_1)
    SUB(P_Y, ACC, Q_Y)
END_FORMULA

/* P's y is that of Q or, on the condition, of -Q. */
FORMULA(cb_jacobian_sign)
    SUB(ACC, ZERO, Q_Y)
    SELECT(P_Y, Q_Y, ACC)
END_FORMULA

/* P's x and y for a z that is FACTOR times as large. */
FORMULA(cb_jacobian_rescale)
    SQUARE(T_0, FACTOR)
    MUL(P_X, T_0, P_X)
    MUL(ACC, T_0, FACTOR)
    MUL(P_Y, ACC, P_Y)
END_FORMULA
