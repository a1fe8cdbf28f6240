/* Numbers of up to 24 bits, packed into bytes with the lowest bit first. The widths are public. */
#ifndef CB_BITS_H
#define CB_BITS_H

#include <stdint.h>

typedef struct {
    const uint8_t *next;
    uint32_t mask;
    uint8_t pool; /* the `count` bits that are left over */
    uint8_t count, width;
} cb_bit_reader;

typedef struct {
    uint8_t *next;
    uint8_t pool; /* the `count` bits that are left over */
    uint8_t count, width;
} cb_bit_writer;

void cb_bits_read_from(cb_bit_reader *reader, const uint8_t *in, uint8_t width);
uint32_t cb_bits_read(cb_bit_reader *reader);
/* Write a whole number of bytes in all. */
void cb_bits_write_to(cb_bit_writer *writer, uint8_t *out, uint8_t width);
void cb_bits_write(cb_bit_writer *writer, uint32_t value);

#endif
