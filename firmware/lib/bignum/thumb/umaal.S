/* Cortex-M4: rows and strips. inner.h says what each does.
 *
 * UMAAL adds a product and two limbs in one cycle, and cannot overflow. A column of a strip is four of them, two
 * loads and a store: about 2 cycles a product.
 */
#define R r0    /* the limb of r to add to */
#define A r1    /* the next limb of a */
#define END r2  /* of a */
#define T r3    /* a limb of r */
#define B0 r4   /* the four multipliers */
#define B1 r5
#define B2 r6
#define B3 r7
#define W0 r8   /* the sum that is still above r */
#define W1 r9
#define W2 r10
#define W3 r11
#define X ip    /* this column's limb of a */

/* Subtracting is adding to the complement. */
.macro row complement
    push    {r4, r5, lr}
    add     END, A, r2, lsl #2
    movs    r5, #0
1:  ldr     X, [A], #4
    ldr     r4, [R]
    .if \complement
    mvns    r4, r4
    .endif
    umaal   r4, r5, X, r3
    .if \complement
    mvns    r4, r4
    .endif
    str     r4, [R], #4
    cmp     A, END
    bne     1b
    movs    r0, r5
    pop     {r4, r5, pc}
.endm

function cb_bn_add_row
    row     0

function cb_bn_subtract_row
    row     1

/* r3 = the carry, which is at most 2. */
function cb_bn_add_diagonal
    push    {r4-r6, lr}
    add     END, A, r2, lsl #2
    movs    r3, #0
1:  ldr     X, [A], #4
    ldr     r4, [R]
    ldr     r5, [R, #4]
    movs    r6, #0
    adds    r4, r4
    adcs    r5, r5
    adcs    r6, r6
    umaal   r4, r3, X, X
    adds    r5, r3
    adc     r3, r6, #0
    stmia   R!, {r4, r5}
    cmp     A, END
    bne     1b
    pop     {r4-r6, pc}

.macro strip_start multipliers
    push    {r4-r11, lr}
    ldmia   \multipliers, {B0-B3}
    .irp    register, W0, W1, W2, W3
    mov     \register, #0
    .endr
.endm

.macro column products=4, adds_to_r=1
    ldr     X, [A], #4
    .if \adds_to_r
    ldr     T, [R]
    .else
    movs    T, #0
    .endif
    umaal   T, W0, X, B0
    .if \products > 1
    umaal   W0, W1, X, B1
    .endif
    .if \products > 2
    umaal   W1, W2, X, B2
    .endif
    .if \products > 3
    umaal   W2, W3, X, B3
    .endif
    str.w   T, [R], #4
.endm

/* lr = where the top goes. */
function cb_bn_add_strip
    strip_start r3
    add     END, A, r2, lsl #2
    ldr     lr, [sp, #36]
    .balign 4
.Lcolumns:
    .rept 4
    column
    .endr
    .type   more_columns, %function
more_columns:
    cmp     A, END
    bne     .Lcolumns
    stmia   lr, {W0-W3}
    pop     {r4-r11, pc}

function cb_bn_add_square_strip
    strip_start A
    add     lr, R, r2, lsl #2
    add     END, A, r2, lsl #2
    adds    R, #4
    adds    A, #4
    .irp    products, 1, 2, 3
    column  \products
    .endr
    b.w     more_columns

function cb_bn_multiply_low
    strip_start r2
    .irp    products, 4, 3, 2, 1
    column  \products, 0
    .endr
    pop     {r4-r11, pc}
