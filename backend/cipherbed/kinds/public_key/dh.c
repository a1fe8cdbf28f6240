/* Argument 0 is the length of an exponent. */
#undef CB_HAS_TABLE_SETUP /* The table is part of the context, and its entry is comb-setup. */
#include "entries/numbers.h"

cb_dh_ctx cb_buffer_workspace;
uint32_t cb_buffer_counters;

#ifdef CB_POWER_METHOD_JOINT_WINDOW
CB_BUFFER(io, 4 * CB_KEY_BYTES);
#else
CB_BUFFER(io, 3 * CB_KEY_BYTES);
#endif

#define COUNTED(call)                                                                                        \
    do {                                                                                                     \
        cb_buffer_workspace.m.multiplications = 0;                                                           \
        CB_REPORT(call);                                                                                     \
        cb_buffer_counters = cb_buffer_workspace.m.multiplications;                                          \
    } while (0)

void cb_entry_key_setup(void)
{
    COUNTED(cb_dh_setup(&cb_buffer_workspace, CB_INPUT(0), CB_INPUT(CB_KEY_BYTES)));
}

#ifdef CB_DH_COMB_H
void cb_entry_comb_setup(void)
{
    COUNTED(cb_dh_comb_setup(&cb_buffer_workspace, CB_ARGUMENT(0)));
}
#endif

void cb_entry_public(void)
{
    COUNTED(cb_dh_public(&cb_buffer_workspace, CB_OUTPUT(CB_KEY_BYTES), CB_INPUT(0), CB_ARGUMENT(0)));
}

void cb_entry_shared(void)
{
    COUNTED(cb_dh_shared(&cb_buffer_workspace, CB_OUTPUT(CB_KEY_BYTES), CB_INPUT(0), CB_INPUT(CB_KEY_BYTES),
                         CB_ARGUMENT(0)));
}

#ifdef CB_POWER_METHOD_JOINT_WINDOW
void cb_entry_joint(void)
{
    COUNTED(cb_dh_joint(&cb_buffer_workspace, CB_OUTPUT(CB_KEY_BYTES), CB_INPUT(0), CB_INPUT(CB_KEY_BYTES),
                        CB_INPUT(CB_KEY_BYTES + CB_ARGUMENT(0)), CB_ARGUMENT(0)));
}
#endif
