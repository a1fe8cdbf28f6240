/* For boards with no C library. To give up is to crash. */
#ifndef CB_STDLIB_H
#define CB_STDLIB_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fff

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *memory, size_t size);
void free(void *memory);

int abs(int number);
long labs(long number);
int atoi(const char *text);
long strtol(const char *text, char **end, int base);
unsigned long strtoul(const char *text, char **end, int base);
int rand(void);
void srand(unsigned seed);
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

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
