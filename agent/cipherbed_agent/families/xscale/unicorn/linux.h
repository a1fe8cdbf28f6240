/* As much of Linux as firmware/families/xscale/platform asks for. The guest reaches nothing of the host but
 * its standard input and output.
 */
#ifndef LINUX_H
#define LINUX_H

#include "fault.h"
#include "image.h"

/* A PXA255 with this image loaded, ready to start at its entry. */
uc_engine *linux_open(const char *path, image *loaded);

/* Prepare the guest to run its handler, whose address is returned. With no handler, the emulator exits. */
uint32_t linux_deliver(uc_engine *uc, fault taken);

#endif
