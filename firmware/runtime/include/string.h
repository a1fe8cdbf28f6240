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

/* firmware/runtime/libc has these, for users' code. */
void *memchr(const void *data, int byte, size_t length);
size_t strnlen(const char *text, size_t room);
int strcmp(const char *left, const char *right);
int strncmp(const char *left, const char *right, size_t room);
char *strcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t room);
char *strcat(char *to, const char *from);
char *strchr(const char *text, int letter);
char *strrchr(const char *text, int letter);
char *strstr(const char *text, const char *part);
char *strdup(const char *text);
void explicit_bzero(void *data, size_t length);

#ifdef __cplusplus
}
#endif

#endif
