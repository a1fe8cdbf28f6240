/* Serpent's eight S-boxes, bitsliced: word i holds bit i of 32 inputs. Each stands under its table.
 *
 * The circuits, of 14 to 17 gates, come from a randomised greedy search over those tables. On an 8-bit CPU
 * they run four times on bytes, which fit its registers as words would not. `out` may be `in`.
 */
#ifndef CB_SOSEMANUK_BOXES_H
#define CB_SOSEMANUK_BOXES_H

#include "common/word32.h"
#include "sosemanuk.h"

typedef cb_sosemanuk_slice slice;
typedef cb_sosemanuk_quad quad;

enum { SLICES = 4 / sizeof(slice) };

/* The statements that it is given compute y0 to y3 from x0 to x3. */
#define BOX(name, ...)                                                                                       \
    CB_STAGE void name(quad *out, const quad *in)                                                            \
    {                                                                                                        \
        const slice *x = in->slice;                                                                          \
        slice *y = out->slice;                                                                               \
        do {                                                                                                 \
            CB_USED_WITH_OFFSETS(y);                                                                         \
            const slice x0 = x[0], x1 = x[SLICES], x2 = x[2 * SLICES], x3 = x[3 * SLICES];                   \
            __VA_ARGS__                                                                                      \
            y[0] = y0, y[SLICES] = y1, y[2 * SLICES] = y2, y[3 * SLICES] = y3;                               \
            y++;                                                                                             \
        } while (++x != in->slice + SLICES);                                                                 \
    }

/* clang-format off */
/* 3 8 f 1 a 6 5 b e d 4 2 7 0 9 c */
BOX(box0,
    slice a = x1 ^ (x3 | x0);
    slice y3 = x2 ^ a;
    slice b = x0 | ~y3;
    slice c = x0 ^ x3;
    slice d = a & (y3 | c);
    slice y0 = (x3 ^ b) ^ d;
    slice y1 = x2 ^ (b ^ (d | c));
    slice y2 = ~(a ^ (y1 | y0));)

/* f c 2 7 9 0 5 a 1 b e 8 6 d 3 4 */
BOX(box1,
    slice a = ~x1;
    slice b = x2 ^ (x0 | a);
    slice y2 = x3 ^ b;
    slice c = a ^ x0;
    slice d = (x3 | c) ^ x1;
    slice e = b ^ d;
    slice f = c ^ y2;
    slice y3 = f ^ (d & b);
    slice y1 = e ^ y3;
    slice y0 = b ^ (e & f);)

/* 8 6 7 9 3 c a f d 1 e 4 0 b 5 2 */
BOX(box2,
    slice a = ~x1;
    slice b = (x0 & x2) ^ x3;
    slice y3 = (x0 ^ x2) ^ (b | a);
    slice c = ~b;
    slice d = (b | x0) ^ a;
    slice y1 = c ^ (y3 & d);
    slice y0 = a ^ (c ^ x2);
    slice y2 = y1 ^ (y3 ^ d);)

/* 0 f b 8 c 9 6 3 d 1 2 4 a 7 5 e */
BOX(box3,
    slice a = x0 | (x1 ^ x3);
    slice b = a ^ x1;
    slice c = b | x2;
    slice y3 = (x1 ^ (x0 & x3)) ^ c;
    slice y2 = (c & (x2 ^ x0)) ^ (x3 & a);
    slice d = x0 ^ (y3 | b);
    slice y1 = y2 ^ d;
    slice y0 = b ^ (d & y1);)

/* 1 f 8 3 c 0 b 6 2 5 4 a 9 e 7 d */
BOX(box4,
    slice a = x3 ^ ~x0;
    slice b = a ^ x1;
    slice c = x2 ^ (a | x0);
    slice y3 = b ^ (x1 | c);
    slice y0 = (a & x1) ^ c;
    slice d = c ^ x3;
    slice e = y0 & d;
    slice y1 = a ^ (e | (b ^ d));
    slice y2 = b ^ e;)

/* f 5 2 b 4 a 9 c 0 3 e 8 d 6 7 1 */
BOX(box5,
    slice a = ~x3;
    slice b = x1 ^ x0;
    slice c = x1 ^ a;
    slice d = x2 ^ (x0 | c);
    slice y1 = b ^ (a & d);
    slice e = x1 ^ (d | c);
    slice y2 = (b & y1) ^ e;
    slice y3 = d ^ (x0 & e);
    slice y0 = d ^ (c & x3);)

/* 7 2 c 5 8 4 6 b e 9 1 f d 3 a 0 */
BOX(box6,
    slice a = x0 | ~x2;
    slice b = x1 ^ a;
    slice c = x3 ^ x0;
    slice d = x3 ^ x2;
    slice e = c | (x1 & d);
    slice y0 = b ^ e;
    slice y1 = b ^ (d & x0);
    slice f = (e & y1) ^ x3;
    slice y3 = x2 ^ (c ^ (x1 | f));
    slice y2 = a ^ f;)

/* 1 d f 0 e 8 2 b 7 4 c a 9 3 5 6 */
BOX(box7,
    slice a = x1 ^ x2;
    slice b = x3 ^ (x1 | x2);
    slice y1 = (x0 & (x3 | a)) ^ b;
    slice c = x1 ^ b;
    slice d = ~c;
    slice y3 = a ^ (x0 & d);
    slice e = y1 | d;
    slice y0 = c ^ (y3 | (b ^ e));
    slice y2 = c ^ (y3 & (e ^ x2));)
/* clang-format on */

/* Box `number` modulo 8. */
CB_STAGE void box(uint8_t number, quad *out, const quad *in)
{
    switch (number % 8) {
    case 0:
        box0(out, in);
        break;
    case 1:
        box1(out, in);
        break;
    case 2:
        box2(out, in);
        break;
    case 3:
        box3(out, in);
        break;
    case 4:
        box4(out, in);
        break;
    case 5:
        box5(out, in);
        break;
    case 6:
        box6(out, in);
        break;
    default:
        box7(out, in);
        break;
    }
}

#endif
