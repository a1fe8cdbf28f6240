/* ARM images link no C library. To give up is to crash, and the heap is only declared. */
#ifndef CB_STDLIB_H
#define CB_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

#ifdef __cplusplus
extern "C" {
#endif

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *memory);

static inline __attribute__((noreturn)) void abort(void)
{
    __builtin_trap();
}

static inline __attribute__((noreturn)) void exit(int status)
{
    (void)status;
    __builtin_trap();
}

#ifdef __cplusplus
}
#endif

#endif
