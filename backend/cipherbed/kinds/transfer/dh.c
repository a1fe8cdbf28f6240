#include "entries/numbers.h"

struct {
    uint8_t key[CB_RC4_KEY_BITS / 8];
    cb_rc4_ctx stream;
} cb_buffer_context;

union {
    cb_dh_ctx dh;
#ifdef CB_LINKS_KEYGEN
    cb_dh_rc4_transfer_keygen_ctx keygen;
#endif
} cb_buffer_workspace;

#ifdef CB_LINKS_KEYGEN
CB_BUFFER(io, CB_BN_MAX(CB_BN_SEED_BYTES + sizeof(cb_dh_rc4_transfer_key), 2UL * CB_MESSAGE_BYTES));

void cb_entry_keygen(void)
{
    CB_REPORT(CB(keygen)(&cb_buffer_workspace.keygen,
                         (cb_dh_rc4_transfer_key *)CB_OUTPUT(sizeof(cb_dh_rc4_transfer_key)), CB_INPUT(0)));
}

void cb_entry_prime_test(void)
{
    cb_dh_rc4_transfer_keygen_ctx *ctx = &cb_buffer_workspace.keygen;
    CB_REPORT(cb_test_prime(CB_INPUT(0), CB_KEY_BYTES, ctx->search.number, ctx->search.scratch));
}

#ifndef CB_ARITHMETIC_GMP
void cb_entry_sieve_test(void)
{
    cb_dh_rc4_transfer_keygen_ctx *ctx = &cb_buffer_workspace.keygen;
    CB_REPORT(cb_sieve_and_test_prime(CB_INPUT(0), CB_KEY_BYTES, ctx->search.number, &ctx->search.generator,
                                      ctx->search.scratch));
}
#endif
#else
CB_BUFFER(io, 2UL * CB_BN_MAX(CB_KEY_BYTES, CB_MESSAGE_BYTES));
#endif

void cb_entry_key_setup(void)
{
    CB_REPORT(cb_dh_setup(&cb_buffer_workspace.dh, CB_INPUT(0), CB_INPUT(CB_KEY_BYTES)));
}

void cb_entry_agree(void)
{
    CB_REPORT(CB(agree)(&cb_buffer_workspace.dh, cb_buffer_context.key, CB_INPUT(0), CB_INPUT(CB_KEY_BYTES)));
}

void cb_entry_start(void)
{
    cb_rc4_key_setup(&cb_buffer_context.stream, cb_buffer_context.key, 0);
}

/* Argument 0 is a length. */
void cb_entry_encrypt(void)
{
    cb_rc4_encrypt(&cb_buffer_context.stream, CB_OUTPUT(CB_ARGUMENT(0)), CB_INPUT(0), CB_ARGUMENT(0));
}

void cb_entry_decrypt(void)
{
    cb_rc4_decrypt(&cb_buffer_context.stream, CB_OUTPUT(CB_ARGUMENT(0)), CB_INPUT(0), CB_ARGUMENT(0));
}
