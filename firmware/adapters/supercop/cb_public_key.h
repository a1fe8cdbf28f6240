/* SUPERCOP's and NaCl's public-key calls under our names. CB_CALL puts one in its namespace. */
#ifndef CB_PUBLIC_KEY_H
#define CB_PUBLIC_KEY_H

#if defined(CB_SUPERCOP_KEM)

#ifndef CB_DECLARED
#include "crypto_kem.h"
#endif
#define cb_source_keygen(pk, sk, seed) CB_CALL(crypto_kem_keypair)(pk, sk)
#define cb_source_encapsulate(ct, ss, pk, coins) CB_CALL(crypto_kem_enc)(ct, ss, pk)
#define cb_source_decapsulate(ss, ct, sk) CB_CALL(crypto_kem_dec)(ss, ct, sk)

#elif defined(CB_SUPERCOP_SIGNATURE)

#ifndef CB_DECLARED
#include "crypto_sign.h"
#endif
#define cb_source_keygen(pk, sk, seed) CB_CALL(crypto_sign_keypair)(pk, sk)
#define cb_source_sign(sm, smlen, m, mlen, sk) CB_CALL(crypto_sign)(sm, smlen, m, mlen, sk)
#define cb_source_open(m, mlen, sm, smlen, pk) CB_CALL(crypto_sign_open)(m, mlen, sm, smlen, pk)

#else

#ifndef CB_DECLARED
#include "crypto_scalarmult.h"
#endif
#define cb_source_keygen(pk, sk) CB_CALL(crypto_scalarmult_base)(pk, sk)
#define cb_source_exchange(shared, sk, peer) CB_CALL(crypto_scalarmult)(shared, sk, peer)

#endif

#endif
