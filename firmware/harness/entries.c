/* An image's entries: those of its kind or interface, in the file CB_ENTRIES, and some that are never timed.
 */
#include CB_ENTRIES

#ifdef CB_MONTE_CARLO
#include "monte_carlo.h"
#endif

#ifdef CB_RECYCLES
/* For round trips, where nobody knows the ciphertext in advance. */
void cb_entry_recycle(void)
{
    for (size_t i = 0; i < sizeof cb_buffer_input; i++)
        cb_buffer_input[i] = ((volatile uint8_t *)cb_buffer_output)[i];
}
#endif

#ifdef CB_HAS_RANDOM_BUFFER
/* The state of runtime/randombytes.c, which a plan sets before each call. */
CB_BUFFER(random, 65);

uint8_t *cb_random_state(void)
{
    return cb_buffer_random;
}
#endif
