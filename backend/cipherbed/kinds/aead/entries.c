#include "entries/message.h"

void cb_entry_init(void)
{
#ifdef CB_TAKES_SIZES /* The arguments are those of the nonce and of the tag. */
    CB(init_sized)(&cb_buffer_context, cb_buffer_key, cb_buffer_iv, CB_ARGUMENT(0), CB_ARGUMENT(1));
#else
    CB(init)(&cb_buffer_context, cb_buffer_key, cb_buffer_iv);
#endif
}

#ifdef CB_HAS_LENGTHS
/* The arguments are the lengths of the associated data and of the message. */
void cb_entry_lengths(void)
{
    CB(lengths)(&cb_buffer_context, cb_current.argument[0], cb_current.argument[1]);
}
#endif
