/* No instruction of the permutation only rotates. A value is held with a lag: the number of bits by which its
 * lane has still to be rotated left. An instruction rotates its second operand to the lag of its first, for
 * nothing, and its result has that lag.
 *
 *   theta's D[x]    has the lag of the parity of column x + 1, plus 1
 *   chi's input     has the lag of the D that went into it, plus rho's offset
 *   lane (x, y)     has the lag of chi's input (x + 2, y)
 *   a parity        has the lag of one lane of its column, the anchor
 *
 * The anchors are chosen so that these rules agree with each other modulo 64. So every round is the same, and
 * the state keeps its lags between calls.
 */
#define PICK(i, a, b, c, d, e) \
    ((((i) == 0) & a) | (((i) == 1) & b) | (((i) == 2) & c) | (((i) == 3) & d) | (((i) == 4) & e))
#define D_LAG(x) PICK(x, 46, 0, 2, 45, 11)
#define ANCHOR_ROW(x) PICK(x, 3, 1, 1, 2, 0)

.macro input_lag symbol, x, y
    find_source ((\x) % 5), \y
    .set \symbol, D_LAG(.Lcolumn) + .Lbits
.endm

.macro lane_lag symbol, x, y
    input_lag \symbol, ((\x) + 2), \y
.endm

.macro parity_lag symbol, x
    .set .Lanchor, ANCHOR_ROW((\x) % 5)
    lane_lag \symbol, \x, .Lanchor
.endm

.irp x, 0, 1, 2, 3, 4
    parity_lag .Llag, (\x + 1)
    .if (.Llag + 1 - D_LAG(\x)) % 64
        .error "The lags do not agree."
    .endif
.endr
