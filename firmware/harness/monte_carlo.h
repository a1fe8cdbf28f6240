/* NIST's Monte Carlo tests: 1,000 calls, each on what the last ones gave. They are never timed.
 *
 * Argument 0 is the size of the first input, which is in the buffer `input`. For a cipher, argument 1 says
 * whether to decrypt. For an XOF it is the first size of output, and argument 2 is the least size plus 65,536
 * times the most. The answer is left where one call leaves it; an XOF's is left in `input`.
 */
#include <string.h>

#define CB_ROUNDS 1000

#if defined(CB_FEEDBACK_OUTPUT) || defined(CB_FEEDBACK_PREVIOUS_OUTPUT)

void cb_entry_monte_carlo(void)
{
    const size_t size = CB_ARGUMENT(0);
#ifdef CB_FEEDBACK_PREVIOUS_OUTPUT
    uint8_t previous[CB_IV_BYTES];
    memcpy(previous, cb_buffer_iv, size);
#endif

    for (uint16_t round = 0; round < CB_ROUNDS; round++) {
#ifdef CB_LINKS_DECRYPT
        if (CB_ARGUMENT(1))
            cb_entry_decrypt();
#endif
#ifdef CB_LINKS_ENCRYPT
        if (!CB_ARGUMENT(1))
            cb_entry_encrypt();
#endif
#ifdef CB_FEEDBACK_PREVIOUS_OUTPUT
        memcpy(cb_buffer_input, previous, size);
        memcpy(previous, cb_buffer_output, size);
#else
        memcpy(cb_buffer_input, cb_buffer_output, size);
#endif
    }
}

#elif defined(CB_FEEDBACK_XOF)

void cb_entry_monte_carlo(void)
{
    const uint16_t least = (uint16_t)cb_current.argument[2], most = (uint16_t)(cb_current.argument[2] >> 16);
    uint8_t *bytes = cb_buffer_input;
    size_t size = CB_ARGUMENT(1);

    for (uint16_t round = 0; round < CB_ROUNDS; round++) {
        CB(init)(&cb_buffer_context);
        CB(update)(&cb_buffer_context, bytes, CB_ARGUMENT(0));
        memset(bytes, 0, CB_ARGUMENT(0));
        CB(squeeze)(&cb_buffer_context, bytes, size);
        size = least + (uint16_t)((unsigned)bytes[size - 2] << 8 | bytes[size - 1]) % (most - least + 1);
    }
}

#else

/* The input is the last digest, or the last three. */
void cb_entry_monte_carlo(void)
{
    const size_t older = CB_ARGUMENT(0) - CB_TAG_BYTES;

    for (uint16_t round = 0; round < CB_ROUNDS; round++) {
#ifdef CB_SUPERCOP_HASH
        cb_entry_hash();
#else
        cb_entry_init();
        cb_entry_update();
        cb_entry_final();
#endif
        memmove(cb_buffer_input, cb_buffer_input + CB_TAG_BYTES, older);
        memcpy(cb_buffer_input + older, cb_buffer_tag, CB_TAG_BYTES);
    }
}

#endif
