/* Algorithm numbers are those of FIPS 204. */
#include "ml_dsa_ring.h"

#include "common/multiply.h"
#include "common/rom.h"
#include "common/word32.h"

#define Q CB_ML_DSA_Q
#define MINUS_INVERSE UINT32_C(4236238847)
#define R_SQUARED_OVER_256 UINT32_C(41978)

/* 1753^BitRev8(i) * R modulo q (appendix B). */
static const uint32_t zetas[256] CB_ROM = {
    4193792, 25847,   5771523, 7861508, 237124,  7602457, 7504169, 466468,  1826347, 2353451, 8021166,
    6288512, 3119733, 5495562, 3111497, 2680103, 2725464, 1024112, 7300517, 3585928, 7830929, 7260833,
    2619752, 6271868, 6262231, 4520680, 6980856, 5102745, 1757237, 8360995, 4010497, 280005,  2706023,
    95776,   3077325, 3530437, 6718724, 4788269, 5842901, 3915439, 4519302, 5336701, 3574422, 5512770,
    3539968, 8079950, 2348700, 7841118, 6681150, 6736599, 3505694, 4558682, 3507263, 6239768, 6779997,
    3699596, 811944,  531354,  954230,  3881043, 3900724, 5823537, 2071892, 5582638, 4450022, 6851714,
    4702672, 5339162, 6927966, 3475950, 2176455, 6795196, 7122806, 1939314, 4296819, 7380215, 5190273,
    5223087, 4747489, 126922,  3412210, 7396998, 2147896, 2715295, 5412772, 4686924, 7969390, 5903370,
    7709315, 7151892, 8357436, 7072248, 7998430, 1349076, 1852771, 6949987, 5037034, 264944,  508951,
    3097992, 44288,   7280319, 904516,  3958618, 4656075, 8371839, 1653064, 5130689, 2389356, 8169440,
    759969,  7063561, 189548,  4827145, 3159746, 6529015, 5971092, 8202977, 1315589, 1341330, 1285669,
    6795489, 7567685, 6940675, 5361315, 4499357, 4751448, 3839961, 2091667, 3407706, 2316500, 3817976,
    5037939, 2244091, 5933984, 4817955, 266997,  2434439, 7144689, 3513181, 4860065, 4621053, 7183191,
    5187039, 900702,  1859098, 909542,  819034,  495491,  6767243, 8337157, 7857917, 7725090, 5257975,
    2031748, 3207046, 4823422, 7855319, 7611795, 4784579, 342297,  286988,  5942594, 4108315, 3437287,
    5038140, 1735879, 203044,  2842341, 2691481, 5790267, 1265009, 4055324, 1247620, 2486353, 1595974,
    4613401, 1250494, 2635921, 4832145, 5386378, 1869119, 1903435, 7329447, 7047359, 1237275, 5062207,
    6950192, 7929317, 1312455, 3306115, 6417775, 7100756, 1917081, 5834105, 7005614, 1500165, 777191,
    2235880, 3406031, 7838005, 5548557, 6709241, 6533464, 5796124, 4656147, 594136,  4603424, 6366809,
    2432395, 2454455, 8215696, 1957272, 3369112, 185531,  7173032, 5196991, 162844,  1616392, 3014001,
    810149,  1652634, 4686184, 6581310, 5341501, 3523897, 3866901, 269760,  2213111, 7404533, 1717735,
    472078,  7953734, 1723600, 6577327, 1910376, 6712985, 7276084, 8119771, 4546524, 5441381, 6144432,
    7959518, 6094090, 183443,  7403526, 1612842, 4834730, 7826001, 3919660, 8332111, 7018208, 3937738,
    1400424, 7534263, 1976782};

#if CB_HAS_MUL64

uint32_t cb_ml_dsa_multiply(uint32_t secret, uint32_t known)
{
    const uint64_t product = cb_mul64(secret, known);
    const uint32_t multiple = cb_mul32((uint32_t)product, MINUS_INVERSE);
    return cb_ml_dsa_reduce_once((uint32_t)((product + cb_mul64(multiple, Q)) >> 32));
}

#else

/* (sum + half * known) / 2^16, modulo q. */
CB_NOINLINE uint32_t multiply_half(uint32_t sum, uint16_t half, uint32_t known)
{
    const uint32_t low = cb_mul16(half, (uint16_t)known) + (uint16_t)sum;
    const uint16_t multiple = cb_mul16_low((uint16_t)low, (uint16_t)MINUS_INVERSE);

    sum = (sum >> 16) + (low >> 16) + cb_mul16(half, (uint16_t)(known >> 16));
    sum += (cb_mul16(multiple, (uint16_t)Q) + (uint16_t)low) >> 16;
    return sum + cb_mul16(multiple, (uint16_t)(Q >> 16));
}

uint32_t cb_ml_dsa_multiply(uint32_t secret, uint32_t known)
{
    const uint32_t sum = multiply_half(0, (uint16_t)secret, known);
    return cb_ml_dsa_reduce_once(multiply_half(sum, (uint16_t)(secret >> 16), known));
}

#endif

#if CB_WORD32

/* A zeta for Barrett's multiplication: itself, and its fraction of q in units of 2^-32, rounded down. */
typedef struct {
    uint32_t value, fraction;
} factor;

/* zeta * 2^32 is fraction * q plus the table's entry. And q is 2^23 - 2^13 + 1. */
CB_INLINE factor factor_of(uint32_t entry)
{
    const uint32_t fraction = entry * MINUS_INVERSE;
    return (factor){(fraction - (fraction >> 10) + (fraction >> 23) + 256) >> 9, fraction};
}

/* secret * zeta / q, too small by less than 4. */
CB_INLINE uint32_t quotient(uint32_t secret, factor zeta)
{
#if CB_HAS_MUL64
    return (uint32_t)(cb_mul64(secret, zeta.fraction) >> 32);
#else
    return cb_mul32(secret >> 16, zeta.fraction >> 16) +
           (cb_mul32(secret >> 16, zeta.fraction & 0xffff) >> 16) +
           (cb_mul32(secret & 0xffff, zeta.fraction >> 16) >> 16);
#endif
}

/* Two secrets times their zetas, each to below 4q. With two, an XScale need not wait for its products. */
CB_INLINE void multiply_two(uint32_t *x, factor for_x, uint32_t *y, factor for_y)
{
    const uint32_t x_quotient = quotient(*x, for_x), y_quotient = quotient(*y, for_y);
    const uint32_t x_product = cb_mul32(*x, for_x.value), x_excess = cb_mul32(x_quotient, Q);
    const uint32_t y_product = cb_mul32(*y, for_y.value), y_excess = cb_mul32(y_quotient, Q);

    *x = x_product - x_excess;
    *y = y_product - y_excess;
}

CB_INLINE void forward_two(uint32_t *a, uint32_t *b, unsigned distance, factor for_a, factor for_b)
{
    uint32_t x = a[distance], y = b[distance];
    const uint32_t first = *a, second = *b;

    multiply_two(&x, for_a, &y, for_b);
    *a = first + x, a[distance] = first + 4 * Q - x;
    *b = second + y, b[distance] = second + 4 * Q - y;
}

/* Algorithm 41. Each layer adds at most 4q to a coefficient. */
void cb_ml_dsa_ntt(uint32_t f[256])
{
    const uint32_t *next_zeta = zetas + 1;

    for (unsigned distance = 128; distance > 2; distance /= 2) {
        for (uint32_t *a = f; a != f + 256; a += distance) {
            const factor zeta = factor_of(*next_zeta++);
            for (const uint32_t *end = a + distance; a != end; a += 2)
                forward_two(a, a + 1, distance, zeta, zeta);
        }
    }
    for (uint32_t *a = f; a != f + 256; a += 4) {
        const factor zeta = factor_of(*next_zeta++);
        forward_two(a, a + 1, 2, zeta, zeta);
    }
    for (uint32_t *a = f; a != f + 256; a += 4, next_zeta += 2)
        forward_two(a, a + 2, 1, factor_of(next_zeta[0]), factor_of(next_zeta[1]));
}

/* A layer's inputs are below 2q times its distance, so its sums never reach 2^32. */
CB_INLINE void inverse_two(uint32_t *a, uint32_t *b, unsigned distance, factor for_a, factor for_b)
{
    uint32_t x = a[distance] + 2 * Q * distance - *a, y = b[distance] + 2 * Q * distance - *b;

    *a += a[distance];
    *b += b[distance];
    multiply_two(&x, for_a, &y, for_b);
    a[distance] = x;
    b[distance] = y;
}

/* Algorithm 42. */
void cb_ml_dsa_inverse_ntt(uint32_t f[256])
{
    const uint32_t *next_zeta = zetas + 255;

    for (uint32_t *a = f; a != f + 256; a += 4, next_zeta -= 2)
        inverse_two(a, a + 2, 1, factor_of(next_zeta[0]), factor_of(next_zeta[-1]));
    for (unsigned distance = 2; distance < 256; distance *= 2) {
        for (uint32_t *a = f; a != f + 256; a += distance) {
            const factor zeta = factor_of(*next_zeta--);
            for (const uint32_t *end = a + distance; a != end; a += 2)
                inverse_two(a, a + 1, distance, zeta, zeta);
        }
    }
    for (uint32_t *a = f; a != f + 256; a++)
        *a = cb_ml_dsa_multiply(*a, R_SQUARED_OVER_256);
}

#else

/* Algorithm 41. Each layer adds at most q to a coefficient, which `multiply` takes as it is. */
void cb_ml_dsa_ntt(uint32_t f[256])
{
    const uint32_t *next_zeta = zetas + 1;

    for (uint8_t distance = 128; distance; distance /= 2) {
        for (uint32_t *a = f; a != f + 256; a += distance) {
            const uint32_t zeta = cb_rom32(next_zeta++);
            for (uint32_t *b = a + distance, *end = b; a != end; a++, b++) {
                const uint32_t t = cb_ml_dsa_multiply(*b, zeta);
                *b = *a + Q - t;
                *a += t;
            }
        }
    }
}

/* Algorithm 42. */
void cb_ml_dsa_inverse_ntt(uint32_t f[256])
{
    const uint32_t *next_zeta = zetas + 255;

    for (uint8_t distance = 1; distance; distance *= 2) {
        for (uint32_t *a = f; a != f + 256; a += distance) {
            const uint32_t zeta = cb_rom32(next_zeta--);
            for (uint32_t *b = a + distance, *end = b; a != end; a++, b++) {
                const uint32_t difference = *b + Q - *a;
                *a = cb_ml_dsa_reduce_once(*a + *b);
                *b = cb_ml_dsa_multiply(difference, zeta);
            }
        }
    }
    for (uint32_t *a = f; a != f + 256; a++)
        *a = cb_ml_dsa_multiply(*a, R_SQUARED_OVER_256);
}

#endif
