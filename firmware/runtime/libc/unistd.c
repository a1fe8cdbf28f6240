#include <unistd.h>

int open(const char *path, int flags, ...)
{
    (void)path, (void)flags;
    return -1;
}

ssize_t read(int file, void *data, size_t length)
{
    (void)file, (void)data, (void)length;
    return -1;
}

int close(int file)
{
    (void)file;
    return -1;
}
