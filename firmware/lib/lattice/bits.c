#include "bits.h"

void cb_bits_read_from(cb_bit_reader *reader, const uint8_t *in, uint8_t width)
{
    reader->next = in;
    reader->pool = reader->count = 0;
    reader->width = width;
    reader->mask = (UINT32_C(1) << width) - 1;
}

uint32_t cb_bits_read(cb_bit_reader *reader)
{
    uint32_t pool = reader->pool;
    uint8_t count = reader->count;

    for (; count < reader->width; count += 8)
        pool |= (uint32_t)*reader->next++ << count;
    reader->count = count - reader->width;
    reader->pool = (uint8_t)(reader->next[-1] >> (8 - reader->count));
    return pool & reader->mask;
}

void cb_bits_write_to(cb_bit_writer *writer, uint8_t *out, uint8_t width)
{
    writer->next = out;
    writer->pool = writer->count = 0;
    writer->width = width;
}

void cb_bits_write(cb_bit_writer *writer, uint32_t value)
{
    uint32_t pool = writer->pool | value << writer->count;
    uint8_t count = writer->count + writer->width;

    for (; count >= 8; count -= 8, pool >>= 8)
        *writer->next++ = (uint8_t)pool;
    writer->pool = (uint8_t)pool;
    writer->count = count;
}
