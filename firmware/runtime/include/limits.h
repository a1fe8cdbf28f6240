/* The compiler's own, kept from looking for a C library's, where it would find the host's. */
#define _LIBC_LIMITS_H_
#include_next <limits.h>
