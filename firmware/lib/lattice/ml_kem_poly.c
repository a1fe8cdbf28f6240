/* Algorithm numbers are those of FIPS 203. */
#include "ml_kem_poly.h"

#include "bits.h"
#include "common/multiply.h"
#include "keccak/sponge.h"

enum { Q = CB_ML_KEM_Q };

/* 2^27 / q, rounded down. */
#define RECIPROCAL 40317u

/* 2^width * a / q, rounded, with no division. The estimate is at most 1.06 too small. */
static uint16_t compress(uint16_t a, uint8_t width)
{
    const uint16_t estimate = (uint16_t)(cb_mul16(a, RECIPROCAL) >> 16) >> (11 - width);
    const uint16_t rest = (uint16_t)((uint16_t)((unsigned)a << width) - cb_mul16_low(estimate, Q));
    return (uint16_t)(estimate - cb_sign_mask16((uint16_t)(Q / 2 - rest))) & ((1u << width) - 1);
}

static uint16_t decompress(uint16_t a, uint8_t width)
{
    return (uint16_t)((cb_mul16((uint16_t)((unsigned)a << (16 - width)), Q) + 0x8000) >> 16);
}

void cb_ml_kem_pack(uint8_t *out, const uint16_t f[256], uint8_t width)
{
    cb_bit_writer writer;

    cb_bits_write_to(&writer, out, width);
    for (const uint16_t *a = f; a != f + 256; a++)
        cb_bits_write(&writer, width == CB_ML_KEM_WHOLE ? *a : compress(*a, width));
}

void cb_ml_kem_add_unpacked(uint16_t f[256], const uint8_t *in, uint8_t width)
{
    cb_bit_reader reader;

    cb_bits_read_from(&reader, in, width);
    for (uint16_t *a = f; a != f + 256; a++) {
        const uint16_t b = (uint16_t)cb_bits_read(&reader);
        *a = cb_ml_kem_reduce_once(
            *a + (width == CB_ML_KEM_WHOLE ? cb_ml_kem_reduce_once(b) : decompress(b, width)));
    }
}

/* Algorithm 8. */
void cb_ml_kem_add_noise(uint16_t f[256], const uint8_t seed[32], uint8_t nonce, uint8_t eta)
{
    cb_sponge sponge;
    uint8_t byte = 0, left = 0;

    cb_sponge_init(&sponge, CB_SHAKE256_RATE, CB_SHAKE_SUFFIX);
    cb_sponge_absorb(&sponge, seed, 32);
    cb_sponge_absorb(&sponge, &nonce, 1);
    for (uint16_t *a = f; a != f + 256; a++) {
        /* x - y is the number of ones in x and of zeros in y, less eta. */
        uint8_t count = 0;
        for (uint8_t i = 0; i < 2 * eta; i++, byte >>= 1, left--) {
            if (!left) {
                cb_sponge_squeeze(&sponge, &nonce, 1);
                byte = nonce;
                left = 8;
            }
            count += (i < eta ? byte : ~byte) & 1;
        }
        *a = cb_ml_kem_reduce_once(*a + cb_ml_kem_reduce_once(Q + count - eta));
    }
}

/* Algorithm 7, with each pair used as soon as it is there. */
void cb_ml_kem_add_matrix_product(uint16_t sum[256], const uint16_t f[256], const uint8_t seed[32],
                                  uint8_t row, uint8_t column)
{
    cb_sponge sponge;
    uint8_t bytes[3], count = 0;
    uint16_t known[3];

    bytes[0] = column;
    bytes[1] = row;
    cb_sponge_init(&sponge, CB_SHAKE128_RATE, CB_SHAKE_SUFFIX);
    cb_sponge_absorb(&sponge, seed, 32);
    cb_sponge_absorb(&sponge, bytes, 2);
    for (uint8_t pair = 0; pair < 128; pair++) {
        while (count < 2) {
            uint16_t drawn[2];
            cb_sponge_squeeze(&sponge, bytes, 3);
            cb_ml_kem_split(drawn, bytes);
            if (drawn[0] < Q)
                known[count++] = drawn[0];
            if (drawn[1] < Q)
                known[count++] = drawn[1];
        }
        cb_ml_kem_multiply_add(sum + 2 * pair, f + 2 * pair, known, pair);
        count -= 2;
        if (count)
            known[0] = known[2];
    }
}

void cb_ml_kem_add_packed_product(uint16_t sum[256], const uint16_t f[256], const uint8_t packed[384],
                                  bool is_packed_secret)
{
    for (uint8_t pair = 0; pair < 128; pair++, packed += 3, sum += 2, f += 2) {
        uint16_t other[2];
        cb_ml_kem_split(other, packed);
        cb_ml_kem_multiply_add(sum, is_packed_secret ? other : f, is_packed_secret ? f : other, pair);
    }
}
