/* An image's entries: those of its kind or interface, in the file CB_ENTRIES, and one that is never timed. */
#include CB_ENTRIES

#ifdef CB_RECYCLES
/* For round trips, where nobody knows the ciphertext in advance. */
void cb_entry_recycle(void)
{
    for (size_t i = 0; i < sizeof cb_buffer_input; i++)
        cb_buffer_input[i] = ((volatile uint8_t *)cb_buffer_output)[i];
}
#endif
