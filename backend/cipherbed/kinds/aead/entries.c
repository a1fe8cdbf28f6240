#include "entries/message.h"

void cb_entry_init(void)
{
    CB(init)(&cb_buffer_context, cb_buffer_key, cb_buffer_iv);
}

#ifdef CB_HAS_LENGTHS
/* The arguments are the lengths of the associated data and of the message. */
void cb_entry_lengths(void)
{
    CB(lengths)(&cb_buffer_context, CB_ARGUMENT(0), CB_ARGUMENT(1));
}
#endif
