#include "entries/rsa_keys.h"

cb_rsa_sha1_transfer_ctx cb_buffer_context;

/* The arguments are the lengths of the file and of a block. */
void cb_entry_start(void)
{
    CB_REPORT(CB(start)(&cb_buffer_context, cb_current.argument[0], CB_ARGUMENT(1)));
}

void cb_entry_encrypt(void)
{
    CB_REPORT(
        CB(encrypt)(&cb_buffer_context, &cb_buffer_workspace.rsa, CB_OUTPUT(CB_KEY_BYTES), CB_INPUT(0)));
}

void cb_entry_decrypt(void)
{
    CB_REPORT(
        CB(decrypt)(&cb_buffer_context, &cb_buffer_workspace.rsa, CB_OUTPUT(CB_KEY_BYTES), CB_INPUT(0)));
}

void cb_entry_finish(void)
{
    CB_REPORT(CB(finish)(&cb_buffer_context));
}
