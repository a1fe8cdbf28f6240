/* The part of <string.h> that runtime/ supplies, for C and C++. ARM images link no C library. */
#ifndef CB_STRING_H
#define CB_STRING_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void *memcpy(void *to, const void *from, size_t length);
void *memmove(void *to, const void *from, size_t length);
void *memset(void *to, int byte, size_t length);
int memcmp(const void *left, const void *right, size_t length);
size_t strlen(const char *text);

#ifdef __cplusplus
}
#endif

#endif
