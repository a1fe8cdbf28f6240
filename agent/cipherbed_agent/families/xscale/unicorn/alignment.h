/* A PXA255 does not fault on an unaligned access: it quietly moves the wrong bytes. Unicorn moves the right
 * ones, so such code would pass here and be wrong on a board. This makes it a fault.
 */
#ifndef ALIGNMENT_H
#define ALIGNMENT_H

#include "image.h"

/* For one access. The first of an LDRD's or an STRD's two has the size 8. */
void alignment_check(uc_engine *uc, uc_mem_type type, uint32_t address, int size);

/* For all. */
void alignment_attach(uc_engine *uc, const image *program);

#endif
