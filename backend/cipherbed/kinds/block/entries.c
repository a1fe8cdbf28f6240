#include "entry.h"

CB(ctx) cb_buffer_context;
CB_BUFFER(key, CB_KEY_BYTES);
CB_BUFFER(input, CB_BLOCK_BYTES);
CB_BUFFER(output, CB_BLOCK_BYTES);

void cb_entry_key_setup(void)
{
    CB(key_setup)(&cb_buffer_context, cb_buffer_key);
}

#ifdef CB_HAS_DECRYPT_KEY_SETUP
void cb_entry_decrypt_key_setup(void)
{
    CB(decrypt_key_setup)(&cb_buffer_context, cb_buffer_key);
}
#endif

void cb_entry_encrypt(void)
{
    CB(encrypt)(&cb_buffer_context, cb_buffer_output, cb_buffer_input);
}

void cb_entry_decrypt(void)
{
    CB(decrypt)(&cb_buffer_context, cb_buffer_output, cb_buffer_input);
}
