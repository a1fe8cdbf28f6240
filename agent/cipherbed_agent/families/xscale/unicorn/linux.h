/* As much of Linux as firmware/families/xscale/platform asks for. The guest reaches nothing of the host but
 * its standard input and output.
 */
#ifndef LINUX_H
#define LINUX_H

#include "fault.h"
#include "image.h"

/* Give the guest a stack with its arguments. */
void linux_start(uc_engine *uc, const image *program);

/* Serve the SVC instruction that has just run. */
void linux_serve(uc_engine *uc);

/* Prepare the guest to run its handler, whose address is returned. With no handler, the emulator exits. */
uint32_t linux_deliver(uc_engine *uc, fault taken);

#endif
