/* SUPERCOP has a header for each of these types, with functions that have no branch on their arguments. */
#ifndef CB_INTEGERS_H
#define CB_INTEGERS_H

#include <stdint.h>

typedef int8_t crypto_int8;
typedef uint8_t crypto_uint8;
typedef int16_t crypto_int16;
typedef uint16_t crypto_uint16;
typedef int32_t crypto_int32;
typedef uint32_t crypto_uint32;
typedef int64_t crypto_int64;
typedef uint64_t crypto_uint64;

/* Each test has two forms: NAME_01 gives 0 or 1, and NAME_mask gives 0 or all ones. */
#define CB_TEST(T, name, parameters, bit)                                                                    \
    static inline T T##_##name##_01 parameters                                                               \
    {                                                                                                        \
        return (T)(bit);                                                                                     \
    }                                                                                                        \
    static inline T T##_##name##_mask parameters                                                             \
    {                                                                                                        \
        return (T)(0 - (T)(bit));                                                                            \
    }

/* U is T without its sign. To add `bias` makes the order of T that of U. */
#define CB_INTEGER(T, U, bits, bias)                                                                         \
    static inline U T##_top(U x)                                                                             \
    {                                                                                                        \
        return x >> (bits - 1);                                                                              \
    }                                                                                                        \
    static inline U T##_below(U x, U y)                                                                      \
    {                                                                                                        \
        return T##_top((U)(x ^ ((x ^ y) | ((U)(x - y) ^ y))));                                               \
    }                                                                                                        \
    static inline U T##_less(T x, T y)                                                                       \
    {                                                                                                        \
        return T##_below((U)((U)x + bias), (U)((U)y + bias));                                                \
    }                                                                                                        \
    CB_TEST(T, topbit, (T x), T##_top((U)x))                                                                 \
    CB_TEST(T, unsigned_topbit, (T x), T##_top((U)x))                                                        \
    CB_TEST(T, negative, (T x), T##_top((U)x))                                                               \
    CB_TEST(T, bottombit, (T x), x & 1)                                                                      \
    CB_TEST(T, bitmod, (T x, T place), (U)x >> (place & (bits - 1)) & 1)                                     \
    CB_TEST(T, bitinrangepublicpos, (T x, T place), (U)x >> place & 1)                                       \
    CB_TEST(T, nonzero, (T x), T##_below(0, (U)x))                                                           \
    CB_TEST(T, zero, (T x), T##_below((U)x, 1))                                                              \
    CB_TEST(T, positive, (T x), T##_less(0, x))                                                              \
    CB_TEST(T, unequal, (T x, T y), T##_below(0, (U)(x ^ y)))                                                \
    CB_TEST(T, equal, (T x, T y), T##_below((U)(x ^ y), 1))                                                  \
    CB_TEST(T, smaller, (T x, T y), T##_less(x, y))                                                          \
    CB_TEST(T, leq, (T x, T y), 1 ^ T##_less(y, x))                                                          \
    static inline T T##_min(T x, T y)                                                                        \
    {                                                                                                        \
        return (T)(y ^ ((x ^ y) & T##_smaller_mask(x, y)));                                                  \
    }                                                                                                        \
    static inline T T##_max(T x, T y)                                                                        \
    {                                                                                                        \
        return (T)(x ^ y ^ T##_min(x, y));                                                                   \
    }                                                                                                        \
    static inline void T##_minmax(T *x, T *y)                                                                \
    {                                                                                                        \
        T least = T##_min(*x, *y);                                                                           \
        *y ^= *x ^ least;                                                                                    \
        *x = least;                                                                                          \
    }                                                                                                        \
    static inline T T##_shlmod(T x, T places)                                                                \
    {                                                                                                        \
        return (T)((U)x << (places & (bits - 1)));                                                           \
    }                                                                                                        \
    static inline T T##_shrmod(T x, T places)                                                                \
    {                                                                                                        \
        return (T)(x >> (places & (bits - 1)));                                                              \
    }                                                                                                        \
    static inline T T##_load(const unsigned char *in)                                                        \
    {                                                                                                        \
        T x;                                                                                                 \
        __builtin_memcpy(&x, in, sizeof x);                                                                  \
        return x;                                                                                            \
    }                                                                                                        \
    static inline void T##_store(unsigned char *out, T x)                                                    \
    {                                                                                                        \
        __builtin_memcpy(out, &x, sizeof x);                                                                 \
    }                                                                                                        \
    static inline T T##_load_bigendian(const unsigned char *in)                                              \
    {                                                                                                        \
        U x = 0;                                                                                             \
        for (unsigned i = 0; i < sizeof x; i++)                                                              \
            x = (U)(x << 8 | in[i]);                                                                         \
        return (T)x;                                                                                         \
    }                                                                                                        \
    static inline void T##_store_bigendian(unsigned char *out, T x)                                          \
    {                                                                                                        \
        for (unsigned i = 0; i < sizeof x; i++)                                                              \
            out[i] = (unsigned char)((U)x >> (bits - 8 - 8 * i));                                            \
    }

#define CB_INTEGERS(bits)                                                                                    \
    CB_INTEGER(crypto_uint##bits, uint##bits##_t, bits, 0)                                                   \
    CB_INTEGER(crypto_int##bits, uint##bits##_t, bits, ((uint##bits##_t)1 << (bits - 1)))

CB_INTEGERS(8)
CB_INTEGERS(16)
CB_INTEGERS(32)
CB_INTEGERS(64)

#endif
