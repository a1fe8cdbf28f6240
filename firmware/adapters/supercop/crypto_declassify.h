/* SUPERCOP's name for our own. */
#include "common/declassify.h"

#define crypto_declassify cb_declassify
