/* 0 if the two are equal and otherwise -1, in a time that does not depend on them. */
#ifndef CB_VERIFY_H
#define CB_VERIFY_H

static inline int cb_verify(const unsigned char *left, const unsigned char *right, unsigned char length)
{
    unsigned difference = 0;
    for (unsigned char i = 0; i < length; i++)
        difference |= left[i] ^ right[i];
    return (int)((difference - 1) >> 8 & 1) - 1;
}

#define crypto_verify_16(left, right) cb_verify(left, right, 16)
#define crypto_verify_32(left, right) cb_verify(left, right, 32)

#endif
