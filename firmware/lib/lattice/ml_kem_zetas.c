/* The zetas times R. */
#include "ml_kem_zetas.h"

#include "common/rom.h"
#include "ml_kem_ring.h"

#define TIMES_R(z) (z) * UINT32_C(65536) % CB_ML_KEM_Q,
const uint16_t cb_ml_kem_zetas[128] CB_ROM = {CB_ML_KEM_ZETAS(TIMES_R)};
