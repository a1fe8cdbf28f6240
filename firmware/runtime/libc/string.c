/* The rest of <string.h>, for boards with no C library. */
#include <string.h>

void *memchr(const void *data, int byte, size_t length)
{
    for (const unsigned char *at = data; length--; at++)
        if (*at == (unsigned char)byte)
            return (void *)at;
    return NULL;
}

size_t strnlen(const char *text, size_t room)
{
    const char *end = memchr(text, 0, room);
    return end ? (size_t)(end - text) : room;
}

int strncmp(const char *left, const char *right, size_t room)
{
    for (; room; room--, left++, right++)
        if (*left != *right || !*left)
            return (unsigned char)*left - (unsigned char)*right;
    return 0;
}

int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, (size_t)-1);
}

char *strcpy(char *to, const char *from)
{
    return memcpy(to, from, strlen(from) + 1);
}

char *strncpy(char *to, const char *from, size_t room)
{
    return memcpy(memset(to, 0, room), from, strnlen(from, room));
}

char *strcat(char *to, const char *from)
{
    strcpy(to + strlen(to), from);
    return to;
}

char *strchr(const char *text, int letter)
{
    return memchr(text, letter, strlen(text) + 1);
}

char *strrchr(const char *text, int letter)
{
    for (size_t at = strlen(text) + 1; at--;)
        if (text[at] == (char)letter)
            return (char *)text + at;
    return NULL;
}

char *strstr(const char *text, const char *part)
{
    do {
        if (strncmp(text, part, strlen(part)) == 0)
            return (char *)text;
    } while (*text++);
    return NULL;
}

void explicit_bzero(void *data, size_t length)
{
    memset(data, 0, length);
}
