/* SUPERCOP generates this header for each implementation. */
#ifndef CB_CRYPTO_AUTH_H
#define CB_CRYPTO_AUTH_H

#ifdef __cplusplus
extern "C" {
#endif

#define crypto_auth_BYTES CB_API_TAG_BYTES
#define crypto_auth_KEYBYTES CB_API_KEY_BYTES

int crypto_auth(unsigned char *out, const unsigned char *in, unsigned long long inlen,
                const unsigned char *k);
int crypto_auth_verify(const unsigned char *h, const unsigned char *in, unsigned long long inlen,
                       const unsigned char *k);

#ifdef __cplusplus
}
#endif

#endif
