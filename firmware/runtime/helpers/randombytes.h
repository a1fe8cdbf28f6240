/* Seeded, so that a run can be repeated. It returns 0. */
#ifndef CB_RANDOMBYTES_H
#define CB_RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

int randombytes(uint8_t *out, size_t length);

#ifdef __cplusplus
}
#endif

#endif
