/* The ciphertext is the public key, masked with random bytes. */
#include <stdint.h>

void cb_masking_encapsulate(uint8_t *ciphertext, const uint8_t *public_key);
