/* For boards with no C library. There are no files, so code that looks for /dev/urandom finds none. */
#ifndef CB_UNISTD_H
#define CB_UNISTD_H

#include <stddef.h>

typedef int ssize_t;

#define O_RDONLY 0

#ifdef __cplusplus
extern "C" {
#endif

int open(const char *path, int flags, ...);
ssize_t read(int file, void *data, size_t length);
int close(int file);

#ifdef __cplusplus
}
#endif

#endif
