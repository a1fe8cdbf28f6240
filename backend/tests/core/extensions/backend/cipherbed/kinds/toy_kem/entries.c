#include "entry.h"

CB_BUFFER(public_key, CB_PUBLIC_KEY_BYTES);
CB_BUFFER(ciphertext, CB_CIPHERTEXT_BYTES);

void cb_entry_encapsulate(void)
{
    CB(encapsulate)(cb_buffer_ciphertext, cb_buffer_public_key);
}
