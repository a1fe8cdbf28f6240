/* The entries of DSA and KCDSA. Argument 0 is the length of Q, or of a message. */
#include "entries/numbers.h"

CB(ctx) cb_buffer_workspace;
CB_BUFFER(io, CB_BN_MAX(2 * CB_KEY_BYTES + CB_Q_BYTES, 3UL * CB_Q_BYTES + CB_MESSAGE_BYTES));

#define Q_BYTES cb_buffer_workspace.group.q_bytes

/* Argument 1 is the length of a digest. */
void cb_entry_group_setup(void)
{
    CB_REPORT(cb_group_setup(&cb_buffer_workspace.group, CB_INPUT(0), CB_INPUT(2 * CB_KEY_BYTES),
                             CB_ARGUMENT(0), CB_INPUT(CB_KEY_BYTES), (cb_group_hash)CB_ARGUMENT(1)));
}

/* Argument 0 says whether X is given. */
void cb_entry_key_setup(void)
{
    CB_REPORT(
        CB(key_setup)(&cb_buffer_workspace, CB_INPUT(0), CB_ARGUMENT(0) ? CB_INPUT(CB_KEY_BYTES) : NULL));
}

void cb_entry_sign(void)
{
    CB_REPORT(CB(sign)(&cb_buffer_workspace, CB_OUTPUT(2 * Q_BYTES), CB_INPUT(0), CB_INPUT(Q_BYTES),
                       CB_ARGUMENT(0)));
}

void cb_entry_verify(void)
{
    CB_REPORT(CB(verify)(&cb_buffer_workspace, CB_INPUT(0), CB_INPUT(2 * Q_BYTES), CB_ARGUMENT(0)));
}
