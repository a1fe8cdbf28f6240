/* For boards with no C library. What a source prints goes nowhere, as on an AVR, and there are no files. */
#ifndef CB_STDIO_H
#define CB_STDIO_H

#include <stdarg.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cb_file FILE;

#define EOF (-1)
#define stdout ((FILE *)0)
#define stderr ((FILE *)0)

int sprintf(char *out, const char *format, ...);
int snprintf(char *out, size_t room, const char *format, ...);
int vsnprintf(char *out, size_t room, const char *format, va_list arguments);

int printf(const char *format, ...);
int fprintf(FILE *file, const char *format, ...);
int vprintf(const char *format, va_list arguments);
int vfprintf(FILE *file, const char *format, va_list arguments);
int puts(const char *text);
int fputs(const char *text, FILE *file);
int putchar(int letter);
int fputc(int letter, FILE *file);
size_t fwrite(const void *data, size_t size, size_t count, FILE *file);
int fflush(FILE *file);
void setbuf(FILE *file, char *buffer);

#ifdef __cplusplus
}
#endif

#endif
