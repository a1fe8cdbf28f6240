/* What the adapter that is written from a cipherbed.toml needs, and offers to its calls. */
#ifndef CB_ADAPTER_H
#define CB_ADAPTER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The builder compiles the adapter once to find the size and alignment of its context, and defines these. */
#ifndef CB_OBJECT_BYTES
#define CB_OBJECT_BYTES 1
#define CB_OBJECT_ALIGNMENT 1
#endif

#ifdef CB_FIND_OBJECT_SIZE
#define CB_TELL_SIZE(type) char cb_object_bytes[sizeof(type)], cb_object_alignment[__alignof__(type)];
#else
#define CB_TELL_SIZE(type)
#endif

typedef struct {
    uint8_t object[CB_OBJECT_BYTES] __attribute__((aligned(CB_OBJECT_ALIGNMENT)));
} cb_source_ctx;

/* It has the name of a constructor of C++, so that the builder links what it calls. */
#define CB_STARTUP                                                                                           \
    static void cb_startup(void) __asm__("_GLOBAL__sub_cb_startup") __attribute__((constructor));            \
    static void cb_startup(void)

/* Seeded, so that a run can be repeated. It returns 0. */
int cb_randombytes(uint8_t *out, size_t length);

void cb_sha2_256(uint8_t digest[32], const uint8_t *message, size_t length);

#ifdef __cplusplus
}
#endif

#endif
