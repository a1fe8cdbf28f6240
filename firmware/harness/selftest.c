/* What a board runs to show that it can be believed. Each family adds the entries whose cost is exact. */
#include "harness.h"

void cb_push(void);

uint8_t cb_buffer_data[128];

void cb_empty_entry(void)
{
}

/* A wrapper like any cipher's: its call costs a return address. */
void cb_entry_push(void)
{
    cb_push();
}

/* FNV-1a, with a byte of each state left in the buffer: loads, stores, multiplications and carries. */
void cb_entry_mix(void)
{
    uint32_t state = UINT32_C(0x811c9dc5);
    for (size_t i = 0; i < sizeof cb_buffer_data; i++) {
        state = (state ^ cb_buffer_data[i]) * UINT32_C(0x01000193);
        cb_buffer_data[i] = (uint8_t)(state >> 24);
    }
}

#ifdef __linux__
#include "batch.h"

/* Last as many microseconds, by the board's clock, as argument 0 says. */
void cb_entry_wait(void)
{
    uint64_t end = cb_now() + cb_current.argument[0] * UINT64_C(1000);
    while (cb_now() < end)
        continue;
}
#endif
