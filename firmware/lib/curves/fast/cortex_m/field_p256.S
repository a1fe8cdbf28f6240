#include "curves/fast/fep256.h"

#ifdef __ARM_FEATURE_DSP
#include "m4/field_p256.inc"
#else
#include "m0/field_p256.inc"
#endif

#include "curves/fast/fep256_formulas.inc"
