#include "u256.h"

#include <string.h>

enum { WORDS = CB_U256_WORDS };

void cb_u256_set(cb_u256 out, cb_word small)
{
    memset(out, 0, sizeof(cb_u256));
    out[0] = small;
}

void cb_u256_copy(cb_u256 out, const cb_u256 a)
{
    for (uint8_t count = WORDS; count; count--)
        *out++ = *a++;
}

void cb_u256_load_le(cb_u256 out, const uint8_t in[32])
{
    for (uint8_t count = WORDS; count; count--, in += CB_WORD_BYTES)
        *out++ = cb_word_load_le(in);
}

void cb_u256_load_be(cb_u256 out, const uint8_t in[32])
{
    for (uint8_t i = WORDS; i--; in += CB_WORD_BYTES)
        out[i] = cb_word_load_be(in);
}

void cb_u256_store_le(uint8_t out[32], const cb_u256 a)
{
    for (uint8_t count = WORDS; count; count--, out += CB_WORD_BYTES)
        cb_word_store_le(out, *a++);
}

void cb_u256_store_be(uint8_t out[32], const cb_u256 a)
{
    for (uint8_t i = WORDS; i--; out += CB_WORD_BYTES)
        cb_word_store_be(out, a[i]);
}

cb_word cb_u256_bit(const cb_u256 a, uint8_t place)
{
    return a[place / CB_WORD_BITS] >> place % CB_WORD_BITS & 1;
}

static cb_word is_zero(cb_word a)
{
    return (cb_word)((cb_word)(a - 1) & ~a) >> (CB_WORD_BITS - 1);
}

cb_word cb_u256_is_zero(const cb_u256 a)
{
    cb_word any = 0;

    for (uint8_t count = WORDS; count; count--)
        any |= *a++;
    return is_zero(any);
}

uint8_t cb_u256_comb(const cb_u256 a, uint8_t column)
{
    uint8_t digit = 0;

    for (uint8_t tooth = 4; tooth--;)
        digit = (uint8_t)(2 * digit + cb_u256_bit(a, (uint8_t)(64 * tooth + column)));
    return digit;
}

void cb_u256_copy_if(cb_u256 out, const cb_u256 a, cb_word condition)
{
    const cb_word mask = cb_word_mask(condition);

    for (uint8_t count = WORDS; count; count--, out++)
        *out ^= (*out ^ *a++) & mask;
}

void cb_u256_swap_if(cb_u256 a, cb_u256 b, cb_word condition)
{
    const cb_word mask = cb_word_mask(condition);

    for (uint8_t count = WORDS; count; count--) {
        const cb_word difference = (*a ^ *b) & mask;
        *a++ ^= difference;
        *b++ ^= difference;
    }
}

void cb_u256_look_up(cb_u256 *out, const cb_u256 *table, uint8_t width, uint8_t digit)
{
    cb_u256 entry;

    for (uint8_t row = 1; row < 16; row++) {
        for (uint8_t i = 0; i < width; i++) {
            cb_rom_copy(entry, table++, sizeof entry);
            cb_u256_copy_if(out[i], entry, is_zero(row ^ digit));
        }
    }
}

cb_word cb_u256_add(cb_u256 out, const cb_u256 a, const cb_u256 b)
{
    cb_double_word sum = 0;

    for (uint8_t count = WORDS; count; count--, sum >>= CB_WORD_BITS) {
        sum += (cb_double_word)*a++ + *b++;
        *out++ = (cb_word)sum;
    }
    return (cb_word)sum;
}

cb_word cb_u256_subtract(cb_u256 out, const cb_u256 a, const cb_u256 b)
{
    cb_word borrow = 0;

    for (uint8_t count = WORDS; count; count--) {
        const cb_double_word difference = (cb_double_word)*a++ - *b++ - borrow;
        *out++ = (cb_word)difference;
        borrow = difference >> CB_WORD_BITS & 1;
    }
    return borrow;
}

cb_word cb_u256_add_small(cb_u256 a, cb_word small)
{
    for (uint8_t count = WORDS; count; count--) {
        const cb_double_word sum = (cb_double_word)*a + small;
        *a++ = (cb_word)sum;
        small = (cb_word)(sum >> CB_WORD_BITS);
    }
    return small;
}

cb_word cb_u256_subtract_small(cb_u256 a, cb_word small)
{
    for (uint8_t count = WORDS; count; count--) {
        const cb_double_word difference = (cb_double_word)*a - small;
        *a++ = (cb_word)difference;
        small = difference >> CB_WORD_BITS & 1;
    }
    return small;
}
