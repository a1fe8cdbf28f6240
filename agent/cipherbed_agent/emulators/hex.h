#ifndef HEX_H
#define HEX_H

#include <stdint.h>

/* Load an Intel HEX file into `size` bytes of memory that begin at the address `start`, or exit, saying why.
 */
void hex_load(const char *path, uint8_t *memory, uint32_t start, uint32_t size);

#endif
