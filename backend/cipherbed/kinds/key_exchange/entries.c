/* The operations share one workspace, which has room for the arguments of the largest that is linked. */
#include "entry.h"

union {
#ifdef CB_LINKS_KEYGEN
    struct {
        uint8_t public_key[CB_PUBLIC_KEY_BYTES], secret_key[CB_SECRET_KEY_BYTES];
    } keygen;
#endif
#ifdef CB_LINKS_EXCHANGE
    struct {
        uint8_t shared[CB_SHARED_BYTES], secret_key[CB_SECRET_KEY_BYTES], peer_key[CB_PUBLIC_KEY_BYTES];
    } exchange;
#endif
} cb_buffer_workspace CB_ALIGNED;

#ifdef CB_LINKS_KEYGEN
void cb_entry_keygen(void)
{
    cb_status =
        (int16_t)CB(keygen)(cb_buffer_workspace.keygen.public_key, cb_buffer_workspace.keygen.secret_key);
}
#endif

#ifdef CB_LINKS_EXCHANGE
void cb_entry_exchange(void)
{
    cb_status =
        (int16_t)CB(exchange)(cb_buffer_workspace.exchange.shared, cb_buffer_workspace.exchange.secret_key,
                              cb_buffer_workspace.exchange.peer_key);
}
#endif
