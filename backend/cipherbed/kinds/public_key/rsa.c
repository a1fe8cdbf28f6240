#include "entries/rsa_keys.h"

void cb_entry_sign(void)
{
    CB_REPORT(cb_rsa_sign(&cb_buffer_workspace.rsa, CB_OUTPUT(CB_KEY_BYTES), CB_INPUT(0)));
}

void cb_entry_sign_crt(void)
{
    CB_REPORT(cb_rsa_sign_crt(&cb_buffer_workspace.rsa, CB_OUTPUT(CB_KEY_BYTES), CB_INPUT(0)));
}

void cb_entry_verify(void)
{
    CB_REPORT(cb_rsa_verify(&cb_buffer_workspace.rsa, CB_INPUT(0), CB_INPUT(CB_KEY_BYTES)));
}
