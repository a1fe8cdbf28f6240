#include "cb_verify.h"
