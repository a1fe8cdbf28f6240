/* SUPERCOP generates this header for each implementation. */
#ifndef CB_CRYPTO_SCALARMULT_H
#define CB_CRYPTO_SCALARMULT_H

#include "api.h"

#ifdef __cplusplus
extern "C" {
#endif

#define crypto_scalarmult_BYTES CRYPTO_BYTES
#define crypto_scalarmult_SCALARBYTES CRYPTO_SCALARBYTES

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p);
int crypto_scalarmult_base(unsigned char *q, const unsigned char *n);

#ifdef __cplusplus
}
#endif

#endif
