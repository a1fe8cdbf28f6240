/* The host may be any processor, so its entries are C, and their cost is known only roughly. */
#include "harness.h"

void cb_entry_delay(void)
{
    for (volatile uint32_t turn = 0; turn < cb_current.argument[0]; turn += 2)
        continue;
}

void cb_push(void)
{
    volatile uint8_t frame[cb_current.argument[0]];
    for (size_t i = 0; i < sizeof frame; i++)
        frame[i] = (uint8_t)cb_current.argument[1];
}
