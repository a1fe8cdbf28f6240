/* Tell the leak checker that some bytes are public from here on, although they come from a secret. */
#ifndef CB_DECLASSIFY_H
#define CB_DECLASSIFY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It does nothing, and costs one call. It is weak so that the compiler keeps that call, and loads the bytes
 * again after it.
 */
__attribute__((weak, noinline)) void cb_declassify(const void *data, size_t length)
{
    (void)data, (void)length;
}

#ifdef __cplusplus
}
#endif

#define CB_DECLASSIFY(data, length) cb_declassify(data, length)

#endif
