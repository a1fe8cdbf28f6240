/* Random bytes that a plan chooses. They are for tests, and protect nothing.
 *
 * The builder defines CB_NAME and CB_LENGTH, as the source declares its function. The state is a byte that
 * counts what is used, and 64 bytes to give. So the first 64 are the plan's own, as a seed or coins would be.
 *
 * With CB_NIST_RANDOM, a first byte of NIST_SEED makes the next 48 the seed of the generator behind NIST's
 * KAT files: CTR_DRBG of SP 800-90A on AES-256, with no derivation function.
 */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { BYTES = 64, NIST_SEED = 0xff, NIST_STATE = 0xfe };

#ifdef CB_HAS_RANDOM_BUFFER
uint8_t *cb_random_state(void);
#else
static uint8_t *cb_random_state(void)
{
    static uint8_t state[1 + BYTES] = {BYTES};
    return state;
}
#endif

/* Additions between the steps of Marsaglia's xorshift. It has no branch, table or multiplication. */
static void stir(uint8_t *bytes)
{
    uint32_t mixed = 0, word;
    for (uint8_t at = 0; at < 2 * BYTES; at += sizeof word) {
        memcpy(&word, bytes + at % BYTES, sizeof word);
        mixed += word + UINT32_C(0x9e3779b9);
        mixed ^= mixed << 13;
        mixed ^= mixed >> 17;
        mixed ^= mixed << 5;
        memcpy(bytes + at % BYTES, &mixed, sizeof word);
    }
}

#ifdef CB_NIST_RANDOM
#include "helpers/cb_aes_helper.h"

/* 10.2.1.5.1. The state is the key and then the next counter, which is V + 1. */
static void generate(uint8_t state[48], uint8_t *out, size_t length, const uint8_t *seed)
{
    cb_aes256_keys keys;
    uint8_t next[48], unused[1];

    cb_aes256_expand(&keys, state);
    cb_aes256_ctr(&keys, out, length, state + 32);
    cb_aes256_ctr(&keys, next, sizeof next, state + 32);
    for (uint8_t i = 0; i < sizeof next; i++)
        state[i] = next[i] ^ (seed ? seed[i] : 0);
    cb_aes256_ctr(&keys, unused, 1, state + 32);
}

static void nist_bytes(uint8_t *state, uint8_t *out, size_t length)
{
    if (*state == NIST_SEED) {
        uint8_t seed[48];
        memcpy(seed, state + 1, sizeof seed);
        memset(state + 1, 0, sizeof seed);
        state[sizeof seed] = 1;
        generate(state + 1, out, 0, seed);
        *state = NIST_STATE;
    }
    generate(state + 1, out, length, NULL);
}
#endif

int CB_NAME(uint8_t *out, CB_LENGTH wanted)
{
    uint8_t *state = cb_random_state();
    size_t length = (size_t)wanted;

#ifdef CB_NIST_RANDOM
    if (*state >= NIST_STATE) {
        nist_bytes(state, out, length);
        return 0;
    }
#endif
    for (; length; length--) {
        if (*state == BYTES) {
            stir(state + 1);
            *state = 0;
        }
        *out++ = state[++*state];
    }
    return 0;
}
