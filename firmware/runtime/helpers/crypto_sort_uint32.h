#include "cb_sort.h"
