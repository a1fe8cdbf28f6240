#include "entries/numbers.h"

cb_modular_ctx cb_buffer_workspace;
CB_BUFFER(io, CB_KEY_BYTES);

void cb_entry_key_setup(void)
{
    CB_REPORT(cb_modular_setup(&cb_buffer_workspace, CB_INPUT(0)));
}

/* Argument 0 says which operand. */
void cb_entry_load(void)
{
    cb_modular_load(&cb_buffer_workspace, CB_ARGUMENT(0), CB_INPUT(0));
}

void cb_entry_multiply(void)
{
    cb_modular_multiply(&cb_buffer_workspace);
}

void cb_entry_square(void)
{
    cb_modular_square(&cb_buffer_workspace);
}

/* Never timed, so it may change what it reads. */
void cb_entry_result(void)
{
    cb_modular_result(&cb_buffer_workspace, CB_OUTPUT(CB_KEY_BYTES));
}
