/* Field elements, and the formulas that work on them. All of it takes the same time for all values.
 *
 * A formula, such as the doubling of a point, is a list of these steps on the slots of an array:
 *
 *     ADD(out, a, b)    SUB(out, a, b)    MUL(out, a, b)    SQUARE(out, a)
 *     SELECT(out, a, b)      b if the formula's condition is 1, and a if it is 0
 *     HALVE(out, a)          only for P-256
 *     ADD_A24(out, a, b)     a + 121666 b, only for 2^255 - 19
 *
 * Each field's formulas are written once, in FIELD_formulas.inc. A back end (word32, avr, arm or cortex_m)
 * defines the steps and includes that file. Assembly thus saves registers once for a whole formula.
 */
#ifndef CB_FE_H
#define CB_FE_H

/* Only the next step may read this slot, so a back end can keep it in registers. */
#define ACC 0

/* The slots of the formulas of one step. */
#define LEFT 1
#define RIGHT 2

/* An XScale has limbs of 29 bits: see arm/limbs.inc. */
#if defined(__arm__) && !defined(__thumb__)
#define CB_FE_WORDS 9
#else
#define CB_FE_WORDS 8
#endif

#ifndef __ASSEMBLER__

#include <string.h>

#include "curves/modular.h"

/* Its form is the back end's choice. `import` makes it from a number in the first 8 words, the lowest first,
 * and `export` turns it back into such a number, which need not be reduced.
 */
typedef struct {
    uint32_t word[CB_FE_WORDS];
} cb_fe;

/* A number in a table, from its words with the highest first. */
typedef uint32_t cb_fe_packed[8];
#define CB_PACKED(h, g, f, e, d, c, b, a)                                                                    \
    {                                                                                                        \
        a, b, c, d, e, f, g, h                                                                               \
    }

typedef void cb_formula(cb_fe *slots, unsigned condition);

/* Each reads one column of up to 16 rows, which lie `stride` bytes apart, and takes that of row `index`.
 * The second reads CB_ROM, and its result must be imported.
 */
void cb_fe_look_up(cb_fe *out, const cb_fe *column, uint8_t stride, uint8_t rows, uint8_t index);
void cb_fe_look_up_packed(cb_fe *out, const uint32_t *column, uint8_t stride, uint8_t rows, uint8_t index);

/* A formula of one step, on elements that lie anywhere. */
CB_NOINLINE void cb_fe_apply(cb_formula *formula, cb_fe *out, const cb_fe *left, const cb_fe *right)
{
    cb_fe slots[RIGHT + 1];

    slots[LEFT] = *left;
    slots[RIGHT] = *right;
    formula(slots, 0);
    *out = slots[LEFT];
}

#endif
#endif
