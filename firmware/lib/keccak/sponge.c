#include "sponge.h"

#include <string.h>

#include "common/keystream.h"

void cb_sponge_init(cb_sponge *sponge, uint8_t rate, uint8_t suffix)
{
    memset(&sponge->state, 0, sizeof sponge->state);
    sponge->rate = rate;
    sponge->used = 0;
    sponge->suffix = suffix;
}

CB_INLINE uint8_t next_count(const cb_sponge *sponge, size_t length)
{
    const uint8_t room = sponge->rate - sponge->used;
    return length < room ? (uint8_t)length : room;
}

CB_INLINE void permute_if_used_up(cb_sponge *sponge)
{
    if (sponge->used == sponge->rate) {
        cb_keccak_permute(&sponge->state);
        sponge->used = 0;
    }
}

void cb_sponge_absorb(cb_sponge *sponge, const uint8_t *in, size_t length)
{
    while (length) {
        const uint8_t count = next_count(sponge, length);
        uint8_t *bytes = sponge->state.bytes + sponge->used;

        cb_keystream_apply(bytes, bytes, in, count);
        in += count;
        length -= count;
        sponge->used += count;
        permute_if_used_up(sponge);
    }
}

void cb_sponge_squeeze(cb_sponge *sponge, uint8_t *out, size_t length)
{
    if (sponge->suffix) { /* FIPS 202, B.2 */
        sponge->state.bytes[sponge->used] ^= sponge->suffix;
        sponge->state.bytes[sponge->rate - 1] ^= 0x80;
        sponge->suffix = 0;
        sponge->used = sponge->rate;
    }
    while (length) {
        permute_if_used_up(sponge);
        const uint8_t count = next_count(sponge, length);
        memcpy(out, sponge->state.bytes + sponge->used, count);
        out += count;
        length -= count;
        sponge->used += count;
    }
}
