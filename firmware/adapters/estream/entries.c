#include "entries/cipher.h"

/* After one call of the functions for bytes, eSTREAM allows no more. Argument 0 is a number of blocks. */
#ifdef CB_HAS_BLOCK_CALLS
void cb_entry_encrypt_blocks(void)
{
    ECRYPT_encrypt_blocks(&cb_buffer_context, cb_buffer_input, cb_buffer_output, CB_ARGUMENT(0));
}

void cb_entry_decrypt_blocks(void)
{
    ECRYPT_decrypt_blocks(&cb_buffer_context, cb_buffer_input, cb_buffer_output, CB_ARGUMENT(0));
}
#endif
