#include "entries/cipher.h"
