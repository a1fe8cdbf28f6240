/* The sponge of FIPS 202 on Keccak-f[1600]: `init`, any calls of `absorb`, then any of `squeeze`. */
#ifndef CB_SPONGE_H
#define CB_SPONGE_H

#include <stddef.h>
#include <stdint.h>

/* With sponge.c the bytes are the state, and a permutation may use them as lanes or words while it works.
 * With interleaved_sponge.c the words are the state, in the form that the permutation needs.
 */
typedef union {
    uint8_t bytes[200];
    uint32_t words[50];
    uint64_t lanes[25];
} cb_keccak_state;

typedef struct {
    uint8_t rate, used;
    uint8_t suffix; /* with the first bit of the padding; 0 once it has been added */
    cb_keccak_state state;
} cb_sponge;

enum { CB_SHA3_SUFFIX = 0x06, CB_SHAKE_SUFFIX = 0x1f };
enum { CB_SHAKE128_RATE = 168, CB_SHAKE256_RATE = 136, CB_SHA3_256_RATE = 136, CB_SHA3_512_RATE = 72 };

void cb_sponge_init(cb_sponge *sponge, uint8_t rate, uint8_t suffix);
void cb_sponge_absorb(cb_sponge *sponge, const uint8_t *in, size_t length);
void cb_sponge_squeeze(cb_sponge *sponge, uint8_t *out, size_t length);

/* The part that each implementation supplies to sponge.c. */
void cb_keccak_permute(cb_keccak_state *state);

#endif
