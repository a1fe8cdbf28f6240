/* The operations share one workspace, which has room for the arguments of the largest that is linked. */
#include "entry.h"

#ifdef CB_SIGNS_IN_MESSAGE
#define SIGNED_BYTES (CB_SIGNATURE_BYTES + CB_MESSAGE_BYTES)
#else
#define SIGNED_BYTES CB_SIGNATURE_BYTES
#endif

union {
#ifdef CB_LINKS_KEYGEN
    struct {
        uint8_t public_key[CB_PUBLIC_KEY_BYTES], seed[CB_SEED_BYTES], secret_key[CB_SECRET_KEY_BYTES];
    } keygen;
#endif
#ifdef CB_LINKS_SIGN
    struct {
        uint8_t secret_key[CB_SECRET_KEY_BYTES], signature[SIGNED_BYTES];
    } sign;
#endif
#ifdef CB_LINKS_VERIFY
    struct {
        uint8_t public_key[CB_PUBLIC_KEY_BYTES], signature[SIGNED_BYTES];
    } verify;
#endif
} cb_buffer_workspace CB_ALIGNED;

CB_BUFFER(input, CB_MESSAGE_BYTES);

#ifdef CB_LINKS_KEYGEN
void cb_entry_keygen(void)
{
    cb_status = (int16_t)CB(keygen)(cb_buffer_workspace.keygen.public_key,
                                    cb_buffer_workspace.keygen.secret_key, cb_buffer_workspace.keygen.seed);
}
#endif

#ifdef CB_SIGNS_IN_MESSAGE

/* The code may take it for a size_t, whose bytes come first. */
unsigned long long cb_buffer_length;

#ifdef CB_LINKS_SIGN
void cb_entry_sign(void)
{
    cb_buffer_length = 0;
    cb_status = (int16_t)CB(sign)(cb_buffer_workspace.sign.signature, (void *)&cb_buffer_length,
                                  cb_buffer_input, CB_ARGUMENT(0), cb_buffer_workspace.sign.secret_key);
}
#endif

#ifdef CB_LINKS_VERIFY
/* The code may use as much of it as the signed message has. */
CB_BUFFER(output, SIGNED_BYTES);

void cb_entry_verify(void)
{
    cb_buffer_length = 0;
    cb_status =
        (int16_t)CB(open)(cb_buffer_output, (void *)&cb_buffer_length, cb_buffer_workspace.verify.signature,
                          CB_ARGUMENT(0), cb_buffer_workspace.verify.public_key);
}
#endif

#else

#ifdef CB_LINKS_SIGN
void cb_entry_sign(void)
{
    cb_status = (int16_t)CB(sign)(cb_buffer_workspace.sign.signature, cb_buffer_input, CB_ARGUMENT(0),
                                  cb_buffer_workspace.sign.secret_key);
}
#endif

#ifdef CB_LINKS_VERIFY
void cb_entry_verify(void)
{
    cb_status = (int16_t)CB(verify)(cb_buffer_workspace.verify.signature, cb_buffer_input, CB_ARGUMENT(0),
                                    cb_buffer_workspace.verify.public_key);
}
#endif

#endif
