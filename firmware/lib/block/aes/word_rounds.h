/* The parts of AES on 32-bit words, for AES itself and for LEX. A word is a column, and its byte r is row r.
 * Section numbers are those of FIPS 197.
 */
#ifndef CB_AES_WORD_ROUNDS_H
#define CB_AES_WORD_ROUNDS_H

#include "common/word_blocks.h"
#include "tables.h"

/* How many columns further on each row finds its byte, in ShiftRows and in its inverse. */
enum { AES_FORWARD = 1, AES_BACKWARD = 3 };

/* Row 0 of `a`, row 1 of `b` and so on, through an S-box. */
CB_INLINE uint32_t aes_substitute(const uint8_t box[256], uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return box[a & 0xff] ^ (uint32_t)box[b >> 8 & 0xff] << 8 ^ (uint32_t)box[c >> 16 & 0xff] << 16 ^
           (uint32_t)box[d >> 24] << 24;
}

/* 5.2. */
CB_INLINE void aes_expand_words(uint32_t *round_keys, const uint8_t *key, uint8_t key_words)
{
    const uint32_t *const end = round_keys + 4 * key_words + 28;
    uint32_t w[8], constant = 1;

    cb_load_block(w, key, key_words);
    for (;;) {
        CB_UNROLLED
        for (uint8_t i = 0; i < key_words; i++) {
            *round_keys++ = w[i];
            if (i == 3 && round_keys == end)
                return;
        }
        CB_UNROLLED
        for (uint8_t i = 0; i < key_words; i++) {
            uint32_t word = w[(i + key_words - 1) % key_words];
            if (i == 0 || (i == 4 && key_words == 8))
                word = aes_substitute(cb_aes_sbox, word, word, word, word);
            w[i] ^= i ? word : cb_ror32(word, 8) ^ constant;
        }
        constant = constant == 0x80 ? 0x1b : constant << 1;
    }
}

/* 5.3.3, as the inverse round's table gives it for bytes that have been through the S-box. */
CB_INLINE uint32_t aes_unmix_column(uint32_t column)
{
    const uint32_t *const table = cb_aes_inverse_columns;

    return table[cb_aes_sbox[column & 0xff]] ^ cb_rol32(table[cb_aes_sbox[column >> 8 & 0xff]], 8) ^
           cb_rol32(table[cb_aes_sbox[column >> 16 & 0xff]], 16) ^
           cb_rol32(table[cb_aes_sbox[column >> 24]], 24);
}

/* A round of 5.1, or of the equivalent inverse cipher of 5.3.5. */
CB_INLINE void aes_round(uint32_t out[4], const uint32_t s[4], const uint32_t key[4], uint8_t way)
{
    const uint32_t *const table = way == AES_FORWARD ? cb_aes_columns : cb_aes_inverse_columns;

    CB_UNROLLED
    for (uint8_t c = 0; c < 4; c++)
        out[c] = key[c] ^ table[s[c] & 0xff] ^ cb_rol32(table[s[(c + way) % 4] >> 8 & 0xff], 8) ^
                 cb_rol32(table[s[(c + 2) % 4] >> 16 & 0xff], 16) ^
                 cb_rol32(table[s[(c + 3 * way) % 4] >> 24], 24);
}

/* The whole cipher, in place. Backward, it takes the round keys from the last to the first. */
CB_INLINE void aes_cipher(uint32_t s[4], const uint32_t *round_keys, uint8_t rounds, uint8_t way)
{
    const uint8_t *const box = way == AES_FORWARD ? cb_aes_sbox : cb_aes_inverse_sbox;
    const int step = way == AES_FORWARD ? 4 : -4;
    const uint32_t *key = way == AES_FORWARD ? round_keys : round_keys + 4 * rounds;
    const uint32_t *const last = key + step * (rounds - 1);
    uint32_t t[4];

    CB_UNROLLED
    for (uint8_t c = 0; c < 4; c++)
        t[c] = s[c] ^ key[c];
    do {
        key += step;
        aes_round(s, t, key, way);
        CB_UNROLLED
        for (uint8_t c = 0; c < 4; c++)
            t[c] = s[c];
    } while (key != last);
    key += step;
    CB_UNROLLED
    for (uint8_t c = 0; c < 4; c++)
        s[c] = key[c] ^ aes_substitute(box, t[c], t[(c + way) % 4], t[(c + 2) % 4], t[(c + 3 * way) % 4]);
}

#endif
