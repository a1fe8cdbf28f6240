/* An S-box is written once, in rows of 16, and each table that follows from it is computed by the compiler:
 *
 *     #define SBOX(F) CB_ROW(F, 0x63, 0x7c, ...), CB_ROW(F, 0xca, 0x82, ...), ...
 *     static const uint8_t sbox[256] = {SBOX(CB_AS_IT_IS)};
 *     static const uint32_t columns[256] = {SBOX(COLUMN)};
 */
#ifndef CB_ROWS_H
#define CB_ROWS_H

#define CB_ROW(F, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)                                            \
    F(a), F(b), F(c), F(d), F(e), F(f), F(g), F(h), F(i), F(j), F(k), F(l), F(m), F(n), F(o), F(p)

#define CB_AS_IT_IS(value) value

/* The numbers from 0 to 255, for a table that is a function of its index. */
#define CB_ROW_FROM(F, n)                                                                                    \
    CB_ROW(F, n##0, n##1, n##2, n##3, n##4, n##5, n##6, n##7, n##8, n##9, n##a, n##b, n##c, n##d, n##e, n##f)
#define CB_EVERY_BYTE(F)                                                                                     \
    CB_ROW_FROM(F, 0x0), CB_ROW_FROM(F, 0x1), CB_ROW_FROM(F, 0x2), CB_ROW_FROM(F, 0x3), CB_ROW_FROM(F, 0x4), \
        CB_ROW_FROM(F, 0x5), CB_ROW_FROM(F, 0x6), CB_ROW_FROM(F, 0x7), CB_ROW_FROM(F, 0x8),                  \
        CB_ROW_FROM(F, 0x9), CB_ROW_FROM(F, 0xa), CB_ROW_FROM(F, 0xb), CB_ROW_FROM(F, 0xc),                  \
        CB_ROW_FROM(F, 0xd), CB_ROW_FROM(F, 0xe), CB_ROW_FROM(F, 0xf)

#endif
