#include "curves/fast/fe25519.h"

#ifdef __ARM_FEATURE_DSP
#include "m4/field_25519.inc"
#else
#include "m0/field_25519.inc"
#endif

#include "curves/fast/fe25519_formulas.inc"
