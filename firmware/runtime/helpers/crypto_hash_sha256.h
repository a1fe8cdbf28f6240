/* SHA-256 under SUPERCOP's name. */
#ifndef CB_CRYPTO_HASH_SHA256_H
#define CB_CRYPTO_HASH_SHA256_H

#include "cb_sha2.h"

#define crypto_hash_sha256_BYTES 32
CB_SHA2_WHOLE(crypto_hash_sha256, 256, 32)

#endif
