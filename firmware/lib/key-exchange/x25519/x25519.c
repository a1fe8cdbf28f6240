/* The Montgomery ladder of RFC 7748, section 5. */
#include "x25519.h"

#include <string.h>

#include "curves/f25519.h"

typedef struct {
    cb_u256 x, z;
} point;

/* p = 2p and q = p + q, where `x1` is that of their difference. */
CB_NOINLINE void step(point *p, point *q, const cb_u256 x1)
{
    cb_u256 a, c;

    cb_f25519_add(a, p->x, p->z);
    cb_f25519_subtract(p->z, p->x, p->z); /* B */
    cb_f25519_add(c, q->x, q->z);
    cb_f25519_subtract(q->z, q->x, q->z); /* D */
    cb_f25519_multiply(q->z, q->z, a);
    cb_f25519_multiply(c, c, p->z);
    cb_f25519_add(q->x, q->z, c);
    cb_f25519_square(q->x, q->x);
    cb_f25519_subtract(q->z, q->z, c);
    cb_f25519_square(q->z, q->z);
    cb_f25519_multiply(q->z, q->z, x1);

    cb_f25519_square(a, a);
    cb_f25519_square(c, p->z);
    cb_f25519_multiply(p->x, a, c);
    cb_f25519_subtract(a, a, c); /* E */
    cb_f25519_add_times_a24(c, a);
    cb_f25519_multiply(p->z, a, c);
}

int cb_x25519_exchange(uint8_t shared[32], const uint8_t secret_key[32], const uint8_t peer_key[32])
{
    cb_u256 x1;
    point p, q;
    cb_word swapped = 1;

    cb_u256_load_le(x1, peer_key);
    x1[CB_U256_WORDS - 1] &= (cb_word)-1 >> 1;
    /* Bit 254 of the scalar counts as 1, so the two start swapped. Bits 2 to 0 count as 0. */
    cb_u256_copy(p.x, x1);
    cb_u256_set(p.z, 1);
    cb_u256_set(q.x, 1);
    cb_u256_set(q.z, 0);
    step(&p, &q, x1);
    for (uint8_t place = 254; place--;) {
        const cb_word bit = place < 3 ? 0 : secret_key[place / 8] >> place % 8 & 1;
        cb_u256_swap_if(p.x, q.x, swapped ^ bit);
        cb_u256_swap_if(p.z, q.z, swapped ^ bit);
        swapped = bit;
        step(&p, &q, x1);
    }
    cb_f25519_invert(p.z, p.z);
    cb_f25519_multiply(p.x, p.x, p.z);
    cb_f25519_reduce(p.x);
    cb_u256_store_le(shared, p.x);
    return -(int)cb_u256_is_zero(p.x);
}

int cb_x25519_keygen(uint8_t public_key[32], const uint8_t secret_key[32])
{
    uint8_t base[32];

    memset(base, 0, sizeof base);
    base[0] = 9;
    cb_x25519_exchange(public_key, secret_key, base);
    return 0;
}
