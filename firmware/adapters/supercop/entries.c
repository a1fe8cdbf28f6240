/* One call does all the work. Argument 0 is the length of its input. Argument 1 is that of associated data,
 * or of a MAC's key.
 */
#include "entry.h"

#ifdef CB_ADAPTER_H /* The calls are those of a cipherbed.toml. */

#define crypto_hash(out, in, length) cb_source_hash(out, in, length)
#define crypto_auth(out, in, length, key) cb_source_mac(out, in, length, key, CB_ARGUMENT(1))
#define crypto_stream_xor cb_source_packet
#define crypto_aead_encrypt(out, made, in, length, aad, aad_length, secret, iv, key)                         \
    (*(made) = (length) + CB_API_TAG_BYTES,                                                                  \
     cb_source_encrypt(out, in, length, (out) + (length), aad, aad_length, iv, key))
#define crypto_aead_decrypt(out, made, secret, in, length, aad, aad_length, iv, key)                         \
    (*(made) = (length)-CB_API_TAG_BYTES,                                                                    \
     cb_source_decrypt(out, in, (length)-CB_API_TAG_BYTES, (in) + (length)-CB_API_TAG_BYTES, aad,            \
                       aad_length, iv, key))

#else

#define CB_STATED(name, size) _Static_assert(name == (size), "write " #name " in api.h as a plain number")

#if defined(CB_SUPERCOP_HASH)
#include "crypto_hash.h"
CB_STATED(CRYPTO_BYTES, CB_API_TAG_BYTES);
#elif defined(CB_SUPERCOP_MAC)
#include "crypto_auth.h"
CB_STATED(CRYPTO_BYTES, CB_API_TAG_BYTES);
#elif defined(CB_SUPERCOP_STREAM)
#include "crypto_stream.h"
CB_STATED(CRYPTO_NONCEBYTES, CB_API_IV_BYTES);
#else
#include "crypto_aead.h"
CB_STATED(CRYPTO_NPUBBYTES, CB_API_IV_BYTES);
CB_STATED(CRYPTO_ABYTES, CB_API_TAG_BYTES);
#if CRYPTO_NSECBYTES
#error "Cipherbed has no secret message number to give: CRYPTO_NSECBYTES must be 0"
#endif
#endif

#ifndef CB_SUPERCOP_HASH
CB_STATED(CRYPTO_KEYBYTES, CB_API_KEY_BYTES);
#endif

#endif

#ifndef CB_SUPERCOP_HASH
CB_BUFFER(key, CB_API_KEY_BYTES);
#endif

#if defined(CB_SUPERCOP_HASH) || defined(CB_SUPERCOP_MAC)
CB_BUFFER(input, CB_MESSAGE_BYTES);
CB_BUFFER(tag, CB_API_TAG_BYTES);
#else
CB_BUFFER(iv, CB_API_IV_BYTES + !CB_API_IV_BYTES);
CB_BUFFER(input, CB_MESSAGE_BYTES + CB_API_TAG_BYTES);
#ifdef CB_IN_PLACE /* The board has no room for a second buffer. */
#define cb_buffer_output cb_buffer_input
#else
CB_BUFFER(output, CB_MESSAGE_BYTES + CB_API_TAG_BYTES);
#endif
#endif

#if defined(CB_SUPERCOP_HASH)

void cb_entry_hash(void)
{
    crypto_hash(cb_buffer_tag, cb_buffer_input, CB_ARGUMENT(0));
}

#elif defined(CB_SUPERCOP_MAC)

void cb_entry_mac(void)
{
    crypto_auth(cb_buffer_tag, cb_buffer_input, CB_ARGUMENT(0), cb_buffer_key);
}

#elif defined(CB_SUPERCOP_STREAM)

void cb_entry_packet(void)
{
    crypto_stream_xor(cb_buffer_output, cb_buffer_input, CB_ARGUMENT(0), cb_buffer_iv, cb_buffer_key);
}

#elif defined(CB_SUPERCOP_AEAD)

CB_BUFFER(aad, CB_AAD_BYTES);
unsigned long long cb_buffer_length;

void cb_entry_encrypt(void)
{
    crypto_aead_encrypt(cb_buffer_output, &cb_buffer_length, cb_buffer_input, CB_ARGUMENT(0), cb_buffer_aad,
                        CB_ARGUMENT(1), NULL, cb_buffer_iv, cb_buffer_key);
}

void cb_entry_decrypt(void)
{
    cb_status = (int16_t)crypto_aead_decrypt(cb_buffer_output, &cb_buffer_length, NULL, cb_buffer_input,
                                             CB_ARGUMENT(0), cb_buffer_aad, CB_ARGUMENT(1), cb_buffer_iv,
                                             cb_buffer_key);
}

#endif
