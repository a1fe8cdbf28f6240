#define CB_SQUEEZES
#include "entries/digest.h"

void cb_entry_init(void)
{
    CB(init)(&cb_buffer_context);
}
