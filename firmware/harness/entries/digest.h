/* The entries that hashes, XOFs and MACs have in common. */
#ifndef CB_DIGEST_H
#define CB_DIGEST_H

#include "entry.h"

CB(ctx) cb_buffer_context;
CB_BUFFER(input, CB_MESSAGE_BYTES);
CB_BUFFER(tag, CB_TAG_BYTES);

void cb_entry_update(void)
{
    CB(update)(&cb_buffer_context, cb_buffer_input, CB_ARGUMENT(0));
}

void cb_entry_final(void)
{
#ifdef CB_SQUEEZES
    CB(squeeze)(&cb_buffer_context, cb_buffer_tag, CB_ARGUMENT(0));
#else
    CB(final)(&cb_buffer_context, cb_buffer_tag);
#endif
}

#endif
