#include "entries/digest.h"

CB_BUFFER(key, CB_KEY_BYTES);

void cb_entry_init(void)
{
    CB(init)(&cb_buffer_context, cb_buffer_key, CB_ARGUMENT(0));
}
