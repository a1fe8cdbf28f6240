/* A "hash" whose message is a job for the kernels of the fast ML-KEM, and whose digest sums up their results.
 */
#include <stddef.h>
#include <stdint.h>

typedef struct {
    union {
        uint8_t bytes[2 + 2 * 512];
        int16_t numbers[1 + 2 * 256];
    } job;
    size_t length;
    uint32_t checksum;
} cb_probe_ctx;

void cb_probe_init(cb_probe_ctx *ctx);
void cb_probe_update(cb_probe_ctx *ctx, const uint8_t *in, size_t length);
void cb_probe_final(cb_probe_ctx *ctx, uint8_t out[4]);
