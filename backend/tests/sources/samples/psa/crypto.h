/* A stand-in with as much of the PSA Crypto API as SHA-256 and HMAC need. Its constants are not the API's. */
#include "sha_256.h"

typedef int32_t psa_status_t;
typedef uint32_t psa_key_id_t, psa_key_type_t, psa_key_usage_t, psa_algorithm_t, psa_ecc_family_t;
typedef their_sha_256_ctx psa_hash_operation_t;
typedef struct {
    uint32_t type, usage, algorithm;
} psa_key_attributes_t;

enum { PSA_KEY_ID_NULL, PSA_ALG_NONE, PSA_ALG_SHA_256, PSA_KEY_TYPE_HMAC, PSA_KEY_USAGE_SIGN_MESSAGE };
#define PSA_ALG_HMAC(hash) (0x100 | (hash))
#define PSA_KEY_TYPE_ECC_KEY_PAIR(family) (0x200 | (family))
#define PSA_KEY_ATTRIBUTES_INIT                                                                              \
    {                                                                                                        \
        0                                                                                                    \
    }

#define psa_set_key_type(attributes, value) ((attributes)->type = (value))
#define psa_set_key_usage_flags(attributes, value) ((attributes)->usage = (value))
#define psa_set_key_algorithm(attributes, value) ((attributes)->algorithm = (value))
#define psa_hash_operation_init() ((psa_hash_operation_t){0})

psa_status_t psa_crypto_init(void);
psa_status_t psa_import_key(const psa_key_attributes_t *attributes, const uint8_t *data, size_t length,
                            psa_key_id_t *id);
psa_status_t psa_export_public_key(psa_key_id_t id, uint8_t *out, size_t room, size_t *made);
psa_status_t psa_destroy_key(psa_key_id_t id);
psa_status_t psa_hash_setup(psa_hash_operation_t *operation, psa_algorithm_t algorithm);
psa_status_t psa_hash_update(psa_hash_operation_t *operation, const uint8_t *in, size_t length);
psa_status_t psa_hash_finish(psa_hash_operation_t *operation, uint8_t *out, size_t room, size_t *made);
psa_status_t psa_mac_compute(psa_key_id_t id, psa_algorithm_t algorithm, const uint8_t *in, size_t length,
                             uint8_t *out, size_t room, size_t *made);
