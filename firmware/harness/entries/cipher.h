/* Stream ciphers and modes. A key setup's argument is the length of the IVs to come. */
#include "message.h"

void cb_entry_key_setup(void)
{
    CB(key_setup)(&cb_buffer_context, cb_buffer_key, CB_ARGUMENT(0));
}

#ifdef CB_HAS_DECRYPT_KEY_SETUP
void cb_entry_decrypt_key_setup(void)
{
    CB(decrypt_key_setup)(&cb_buffer_context, cb_buffer_key, CB_ARGUMENT(0));
}
#endif

#ifdef CB_IV_BYTES
void cb_entry_iv_setup(void)
{
    CB(iv_setup)(&cb_buffer_context, cb_buffer_iv);
}
#endif
