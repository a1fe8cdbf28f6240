/* DECIM v2. `iv_length` is at most 8; a shorter IV is filled up with zeros. Calls continue one stream.
 * `out` may be `in`.
 */
#ifndef CB_DECIM_H
#define CB_DECIM_H

#include <stddef.h>
#include <stdint.h>

#include "common/word32.h"

typedef struct {
#if CB_WORD32
    uint32_t decimator;
    uint32_t queue, queued;       /* its oldest bit is the lowest */
    uint32_t groups, groups_left; /* the filter's output, four clocks in each group of four bits */
    uint8_t history[24 + 16] CB_WORD_ALIGNED;
    uint8_t iv_length;
#else
    uint8_t decimator;
    uint8_t head, queued;
    uint8_t next_group;
    uint8_t iv_length;
    uint8_t history[24 + 16]; /* the register, then room for the 128 bits that a run adds */
    uint8_t groups[32];       /* the filter's output in that run, four clocks in each */
    uint8_t queue[64];        /* a ring; only the lowest bit of an entry counts */
#endif
    uint8_t key[10];
} cb_decim_ctx;

void cb_decim_key_setup(cb_decim_ctx *ctx, const uint8_t key[10], size_t iv_length);
void cb_decim_iv_setup(cb_decim_ctx *ctx, const uint8_t *iv);
void cb_decim_encrypt(cb_decim_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length);
#define cb_decim_decrypt cb_decim_encrypt

#endif
