#include <stddef.h>
#include <stdint.h>

void randombytes(uint8_t *out, size_t length)
{
    for (size_t i = 0; i < length; i++)
        out[i] = (uint8_t)i;
}
