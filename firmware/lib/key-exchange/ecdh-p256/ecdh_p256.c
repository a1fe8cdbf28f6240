#include "ecdh_p256.h"

#include <string.h>

#include "curves/p256.h"

int cb_ecdh_p256_keygen(uint8_t public_key[64], const uint8_t secret_key[32])
{
    return cb_p256_public_key(public_key, secret_key);
}

int cb_ecdh_p256_exchange(uint8_t shared[32], const uint8_t secret_key[32], const uint8_t peer_key[64])
{
    cb_p256_point p;
    cb_u256 k;

    if (!cb_p256_load_scalar(k, secret_key) || !cb_p256_load_point(&p, peer_key)) {
        memset(shared, 0, 32);
        return -1;
    }
    cb_p256_multiply_point(&p, k);
    cb_p256_to_number(p.x);
    cb_u256_store_be(shared, p.x);
    return 0;
}
