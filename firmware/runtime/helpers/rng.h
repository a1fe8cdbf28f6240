/* NIST's name for it. */
#include "randombytes.h"
