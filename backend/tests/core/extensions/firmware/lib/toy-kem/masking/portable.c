#include "masking.h"

#include <stddef.h>

void randombytes(uint8_t *out, size_t length);

void cb_masking_encapsulate(uint8_t *ciphertext, const uint8_t *public_key)
{
    randombytes(ciphertext, 2500);
    for (size_t i = 0; i < 2500; i++)
        ciphertext[i] ^= public_key[i];
}
