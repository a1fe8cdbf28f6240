/* It has room for one key of up to 64 bytes, and nothing works before psa_crypto_init. */
#include <psa/crypto.h>
#include <stdlib.h>

static int is_ready;
static uint8_t *key;

psa_status_t psa_crypto_init(void)
{
    return !(is_ready = 1);
}

psa_status_t psa_import_key(const psa_key_attributes_t *attributes, const uint8_t *data, size_t length,
                            psa_key_id_t *id)
{
    if (!is_ready || key || attributes->type != PSA_KEY_TYPE_HMAC || !(key = calloc(1, 64)))
        return -1;
    memcpy(key, data, length);
    return !(*id = 1);
}

psa_status_t psa_destroy_key(psa_key_id_t id)
{
    free(key);
    key = NULL;
    return !id;
}

psa_status_t psa_hash_setup(psa_hash_operation_t *operation, psa_algorithm_t algorithm)
{
    if (!is_ready || algorithm != PSA_ALG_SHA_256)
        return -1;
    their_sha_256_init(operation);
    return 0;
}

psa_status_t psa_hash_update(psa_hash_operation_t *operation, const uint8_t *in, size_t length)
{
    their_sha_256_update(operation, in, length);
    return 0;
}

psa_status_t psa_hash_finish(psa_hash_operation_t *operation, uint8_t *out, size_t room, size_t *made)
{
    their_sha_256_final(operation, out);
    return (*made = 32) > room;
}

psa_status_t psa_mac_compute(psa_key_id_t id, psa_algorithm_t algorithm, const uint8_t *in, size_t length,
                             uint8_t *out, size_t room, size_t *made)
{
    for (uint8_t pad = 0x36; id && pad; pad = pad == 0x36 ? 0x5c : 0, in = out, length = 32) {
        psa_hash_operation_t hash;
        uint8_t block[64];
        for (size_t i = 0; i < sizeof block; i++)
            block[i] = key[i] ^ pad;
        psa_hash_setup(&hash, algorithm & 0xff);
        psa_hash_update(&hash, block, sizeof block);
        psa_hash_update(&hash, in, length);
        psa_hash_finish(&hash, out, room, made);
    }
    return !id;
}
