/* Follows the guest's path, counting its instructions exactly and its cycles by timing.h and a predictor. */
#ifndef MODEL_H
#define MODEL_H

#include "image.h"

typedef struct {
    uint64_t cycles, instructions;
} counts;

void model_attach(uc_engine *uc, const image *program);

/* Zero the counts and empty the branch predictor. */
void model_reset(void);
counts model_counts(void);

/* Forget where the guest was, before it is sent elsewhere. */
void model_interrupt(void);

/* Where the straight-line code that is running began. */
uint32_t model_place(void);

#endif
