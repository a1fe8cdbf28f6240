/* The operations share one workspace, which has room for the arguments of the largest that is linked. */
#include "entry.h"

union {
#ifdef CB_LINKS_KEYGEN
    struct {
        uint8_t public_key[CB_PUBLIC_KEY_BYTES], seed[CB_SEED_BYTES], secret_key[CB_SECRET_KEY_BYTES];
    } keygen;
#endif
#ifdef CB_LINKS_ENCAPSULATE
    struct {
        uint8_t ciphertext[CB_CIPHERTEXT_BYTES], public_key[CB_PUBLIC_KEY_BYTES], coins[CB_COINS_BYTES],
            shared[CB_SHARED_BYTES];
    } encapsulate;
#endif
#ifdef CB_LINKS_DECAPSULATE
    struct {
        uint8_t shared[CB_SHARED_BYTES], ciphertext[CB_CIPHERTEXT_BYTES], secret_key[CB_SECRET_KEY_BYTES];
    } decapsulate;
#endif
} cb_buffer_workspace CB_ALIGNED;

#ifdef CB_LINKS_KEYGEN
void cb_entry_keygen(void)
{
    cb_status = (int16_t)CB(keygen)(cb_buffer_workspace.keygen.public_key,
                                    cb_buffer_workspace.keygen.secret_key, cb_buffer_workspace.keygen.seed);
}
#endif

#ifdef CB_LINKS_ENCAPSULATE
void cb_entry_encapsulate(void)
{
    cb_status = (int16_t)CB(encapsulate)(
        cb_buffer_workspace.encapsulate.ciphertext, cb_buffer_workspace.encapsulate.shared,
        cb_buffer_workspace.encapsulate.public_key, cb_buffer_workspace.encapsulate.coins);
}
#endif

#ifdef CB_LINKS_DECAPSULATE
void cb_entry_decapsulate(void)
{
    cb_status = (int16_t)CB(decapsulate)(cb_buffer_workspace.decapsulate.shared,
                                         cb_buffer_workspace.decapsulate.ciphertext,
                                         cb_buffer_workspace.decapsulate.secret_key);
}
#endif
