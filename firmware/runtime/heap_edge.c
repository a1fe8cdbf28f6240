/* Linked before the implementation and again after it, so that the heap can find its variables. */
#include "common/join.h"

char CB_JOIN(cb_data_, CB_EDGE) = 1;
char CB_JOIN(cb_bss_, CB_EDGE);
char CB_JOIN(cb_common_, CB_EDGE) __attribute__((common));
