/* SHA-512 under SUPERCOP's name. */
#ifndef CB_CRYPTO_HASH_SHA512_H
#define CB_CRYPTO_HASH_SHA512_H

#include "cb_sha2.h"

#define crypto_hash_sha512_BYTES 64
CB_SHA2_WHOLE(crypto_hash_sha512, 512, 64)

#endif
