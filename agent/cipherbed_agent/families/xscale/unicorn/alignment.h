/* A PXA255 does not fault on an unaligned access: it quietly moves the wrong bytes. Unicorn moves the right
 * ones, so such code would pass here and be wrong on a board. This makes it a fault.
 */
#ifndef ALIGNMENT_H
#define ALIGNMENT_H

#include "image.h"

void alignment_attach(uc_engine *uc, const image *program);

#endif
