/* The loader. An image is untrusted, so every size in it is bounded before it is used. */
#ifndef IMAGE_H
#define IMAGE_H

#include <stdint.h>
#include <unicorn/unicorn.h>

enum { PAGE_BYTES = 4096, IMAGE_END = 0x40000000 };

typedef struct {
    uint32_t entry;
    uint32_t code_start, code_words; /* the one executable segment, which is never writable */
    const uint32_t *code;
} image;

/* Ends the emulator, saying why, unless the file is a static ARM executable of a bounded size. */
image image_load(uc_engine *uc, const char *path);

#endif
