/* Helpers for the calls of the PSA Crypto API, which interfaces/psa/calls.toml has. */
#ifndef CB_PSA_H
#define CB_PSA_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* PSA_KEY_ID_NULL if it fails, so that the call which uses the key fails too. */
static inline psa_key_id_t cb_psa_import(psa_key_type_t type, psa_key_usage_t usage,
                                         psa_algorithm_t algorithm, const uint8_t *key, size_t length)
{
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_key_id_t id = PSA_KEY_ID_NULL;

    psa_set_key_type(&attributes, type);
    psa_set_key_usage_flags(&attributes, usage);
    psa_set_key_algorithm(&attributes, algorithm);
    psa_import_key(&attributes, key, length, &id);
    return id;
}

/* It declares `id`, and `made` for the length of an output. */
#define CB_PSA_KEY(...)                                                                                      \
    size_t made __attribute__((unused)) = 0;                                                                 \
    const psa_key_id_t id = cb_psa_import(__VA_ARGS__)

/* It declares `point`: a public key as the API takes it, after a byte 4 if `mark` is 1. */
#define CB_PSA_POINT(key, size, mark)                                                                        \
    uint8_t point[(mark) + (size)] = {4};                                                                    \
    memcpy(point + (mark), key, size)

static inline int cb_psa_end(psa_key_id_t id, psa_status_t status)
{
    psa_destroy_key(id);
    return (int)status;
}

static inline int cb_psa_public_key(psa_ecc_family_t family, uint8_t *public_key, size_t size, size_t mark,
                                    const uint8_t *secret_key)
{
    uint8_t point[65];
    CB_PSA_KEY(PSA_KEY_TYPE_ECC_KEY_PAIR(family), 0, PSA_ALG_NONE, secret_key, 32);
    const psa_status_t status = psa_export_public_key(id, point, mark + size, &made);

    memcpy(public_key, point + mark, size);
    return cb_psa_end(id, status);
}

#endif
