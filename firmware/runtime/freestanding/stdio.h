/* ARM images link no C library. What a source prints goes nowhere, as on an AVR. */
#ifndef CB_STDIO_H
#define CB_STDIO_H

#include <stddef.h>

typedef struct cb_file FILE;

#define EOF (-1)
#define stdout ((FILE *)0)
#define stderr ((FILE *)0)

static inline int cb_print_nothing(const void *first, ...)
{
    (void)first;
    return 0;
}

#define printf cb_print_nothing
#define fprintf cb_print_nothing
#define puts cb_print_nothing
#define fflush cb_print_nothing

#endif
