/* <stdio.h>, for boards with no C library. A format may have integers, letters and strings, but no floats. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *text;
    size_t room, length;
} output;

static void put(output *out, char letter, long times)
{
    for (; times > 0; times--, out->length++)
        if (out->length + 1 < out->room)
            out->text[out->length] = letter;
}

/* It writes backwards from `end`, and returns the first digit. */
static char *digits_of(unsigned long long number, char conversion, char *end)
{
    const unsigned base = strchr("xXp", conversion) ? 16 : conversion == 'o' ? 8 : 10;
    do
        *--end = (conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[number % base];
    while (number /= base);
    return end;
}

static long number_in(const char **format, va_list *arguments)
{
    if (**format == '*')
        return ++*format, va_arg(*arguments, int);
    return strtol(*format, (char **)format, 10);
}

/* `format` is just after its %. Returns its last letter. */
static const char *convert(output *out, const char *format, va_list *arguments)
{
    int is_left = 0, has_zeros = 0, longs = 0, is_negative = 0;
    for (; *format == '-' || *format == '0'; format++)
        *(*format == '-' ? &is_left : &has_zeros) = 1;
    const long width = number_in(&format, arguments);
    const long precision = *format == '.' ? (format++, number_in(&format, arguments)) : -1;
    for (; *format && strchr("hlzjt", *format); format++)
        longs += *format == 'j' ? 2 : *format == 'l';

    char digits[22];
    const char *text = digits;
    long length = 1, zeros = 0;
    if (*format == 's') {
        text = va_arg(*arguments, const char *);
        length = (long)strnlen(text, (size_t)precision);
    } else if (*format && strchr("diuxXop", *format)) {
        const int is_signed = *format == 'd' || *format == 'i';
        long long number = longs > 1   ? va_arg(*arguments, long long)
                           : is_signed ? va_arg(*arguments, long)
                                       : (long long)va_arg(*arguments, unsigned long);
        is_negative = is_signed && number < 0;
        text = digits_of(is_negative ? -(unsigned long long)number : (unsigned long long)number, *format,
                         digits + sizeof digits);
        length = digits + sizeof digits - text;
        zeros = (precision < 0 && has_zeros && !is_left ? width - is_negative : precision) - length;
    } else {
        digits[0] = *format == 'c' ? (char)va_arg(*arguments, int) : '%';
    }
    const long spaces = width - is_negative - length - (zeros > 0 ? zeros : 0);
    put(out, ' ', is_left ? 0 : spaces);
    put(out, '-', is_negative);
    put(out, '0', zeros);
    for (long i = 0; i < length; i++)
        put(out, text[i], 1);
    put(out, ' ', is_left ? spaces : 0);
    return *format ? format : format - 1;
}

int vsnprintf(char *text, size_t room, const char *format, va_list given)
{
    output out = {text, room, 0};
    va_list arguments;

    va_copy(arguments, given);
    for (; *format; format++) {
        if (*format == '%')
            format = convert(&out, format + 1, &arguments);
        else
            put(&out, *format, 1);
    }
    va_end(arguments);
    if (room)
        text[out.length < room ? out.length : room - 1] = 0;
    return (int)out.length;
}

int snprintf(char *text, size_t room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, room, format, arguments);
    va_end(arguments);
    return length;
}

int sprintf(char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, (size_t)-1, format, arguments);
    va_end(arguments);
    return length;
}

int printf(const char *format, ...)
{
    (void)format;
    return 0;
}

int fprintf(FILE *file, const char *format, ...)
{
    (void)file, (void)format;
    return 0;
}

int vprintf(const char *format, va_list arguments)
{
    (void)format, (void)arguments;
    return 0;
}

int vfprintf(FILE *file, const char *format, va_list arguments)
{
    (void)file, (void)format, (void)arguments;
    return 0;
}

int puts(const char *text)
{
    (void)text;
    return 0;
}

int fputs(const char *text, FILE *file)
{
    (void)text, (void)file;
    return 0;
}

int putchar(int letter)
{
    return letter;
}

int fputc(int letter, FILE *file)
{
    (void)file;
    return letter;
}

size_t fwrite(const void *data, size_t size, size_t count, FILE *file)
{
    (void)data, (void)size, (void)file;
    return count;
}

int fflush(FILE *file)
{
    (void)file;
    return 0;
}

void setbuf(FILE *file, char *buffer)
{
    (void)file, (void)buffer;
}
