/* <stdlib.h>, for boards with no C library. The heap is in heap.c. */
#include <ctype.h>
#include <stdlib.h>

int errno;

/* Code that allocates has the heap's. Other code can only have NULL to free. */
void free(void *memory)
{
    (void)memory;
}

int abs(int number)
{
    return number < 0 ? -number : number;
}

long labs(long number)
{
    return number < 0 ? -number : number;
}

/* A number that is too large wraps around. */
unsigned long strtoul(const char *text, char **end, int base)
{
    const char *at = text, *last = text;
    unsigned long number = 0;

    while (isspace(*at))
        at++;
    const int is_negative = *at == '-';
    at += is_negative || *at == '+';
    if ((base == 0 || base == 16) && at[0] == '0' && tolower(at[1]) == 'x' && isxdigit(at[2]))
        base = 16, at += 2;
    else if (base == 0)
        base = *at == '0' ? 8 : 10;
    for (int digit; isalnum(*at) && (digit = isdigit(*at) ? *at - '0' : tolower(*at) - 'a' + 10) < base;
         last = ++at)
        number = number * (unsigned)base + (unsigned)digit;
    if (end)
        *end = (char *)last;
    return is_negative ? -number : number;
}

long strtol(const char *text, char **end, int base)
{
    return (long)strtoul(text, end, base);
}

int atoi(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

static unsigned long state = 1;

void srand(unsigned seed)
{
    state = seed;
}

/* With the constants that the C standard suggests. */
int rand(void)
{
    state = state * 1103515245 + 12345;
    return (int)(state >> 16 & RAND_MAX);
}

/* Shell's sort, which needs no stack. */
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    char *const first = items;
    for (size_t gap = count / 2; gap; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (size_t next = gap; next < count; next++) {
            for (size_t at = next; at >= gap; at -= gap) {
                char *left = first + (at - gap) * size, *right = first + at * size;
                if (compare(left, right) <= 0)
                    break;
                for (size_t i = 0; i < size; i++) {
                    const char byte = left[i];
                    left[i] = right[i];
                    right[i] = byte;
                }
            }
        }
    }
}
