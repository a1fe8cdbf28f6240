/* Py (2005), which is not Py6, Pypy or TPy. CB_PY_KEY_BITS chooses the key size. `iv_length` is from 1 to
 * 64. Calls continue one stream. `out` may be `in`.
 *
 * An IV setup uses up the key schedule. By default each one makes it anew, which fits 2 KB of RAM. With
 * CB_PY_SCHEDULE_STORED the key setup makes it once and keeps a copy.
 */
#ifndef CB_PY_H
#define CB_PY_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

#ifndef CB_PY_KEY_BITS
#define CB_PY_KEY_BITS 128
#endif

typedef struct {
    uint32_t s;
    uint16_t y_start; /* `y` and `p` are rings */
    uint8_t p_start;
    uint8_t left;
    uint8_t iv_length;
    uint8_t block[8] CB_WORD_ALIGNED;
    uint8_t p[256];
    uint32_t y[260];
#ifdef CB_PY_SCHEDULE_STORED
    uint32_t keyed_y[260];
#else
    uint8_t key[CB_PY_KEY_BITS / 8];
#endif
} cb_py_ctx;

void cb_py_key_setup(cb_py_ctx *ctx, const uint8_t key[CB_PY_KEY_BITS / 8], size_t iv_length);
void cb_py_iv_setup(cb_py_ctx *ctx, const uint8_t *iv);
void cb_py_encrypt(cb_py_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_py_decrypt cb_py_encrypt

#endif
