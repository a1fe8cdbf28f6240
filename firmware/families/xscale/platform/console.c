/* The link, on standard input and output. The program ends when either is closed. */
#include "linux.h"
#include "platform.h"

static uint8_t input[4096], output[4096];
static size_t input_length, input_taken, output_length;

uint8_t cb_platform_get(void)
{
    while (input_taken == input_length) {
        int length = linux_read(0, input, sizeof input);
        if (length == -EINTR)
            continue;
        if (length <= 0)
            linux_exit(length < 0);
        input_length = (size_t)length;
        input_taken = 0;
    }
    return input[input_taken++];
}

void cb_platform_put(uint8_t byte)
{
    if (output_length >= sizeof output)
        cb_platform_flush();
    output[output_length++] = byte;
}

void cb_platform_flush(void)
{
    for (size_t sent = 0; sent < output_length;) {
        int length = linux_write(1, output + sent, output_length - sent);
        if (length > 0)
            sent += (size_t)length;
        else if (length != -EINTR)
            linux_exit(1);
    }
    output_length = 0;
}
