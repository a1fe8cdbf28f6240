/* SUPERCOP's sorts, in constant time: Batcher's merge exchange (Knuth, TAOCP 5.2.2, algorithm M). */
#ifndef CB_SORT_H
#define CB_SORT_H

#include <stddef.h>

#include "../../adapters/supercop/cb_integers.h"

#define CB_SORT(type)                                                                                        \
    static inline void crypto_sort_##type(void *array, size_t count)                                         \
    {                                                                                                        \
        crypto_##type *items = (crypto_##type *)array;                                                       \
        size_t top = 1;                                                                                      \
        while (2 * top < count)                                                                              \
            top *= 2;                                                                                        \
        for (size_t p = top; p; p /= 2)                                                                      \
            for (size_t q = 2 * top, r = 0, d = p; q > p; q /= 2, d = q - p, r = p)                          \
                for (size_t i = 0; i + d < count; i++)                                                       \
                    if ((i & p) == r)                                                                        \
                        crypto_##type##_minmax(items + i, items + i + d);                                    \
    }

CB_SORT(int32)
CB_SORT(uint32)

#endif
