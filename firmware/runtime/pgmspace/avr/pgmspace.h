/* Lets code for an AVR build elsewhere, where flash is read like any memory. */
#ifndef CB_PGMSPACE_H
#define CB_PGMSPACE_H

#include <stdint.h>
#include <string.h>

#define PROGMEM
#define PSTR(text) (text)
#define memcpy_P memcpy

#define CB_PGM_READ(type, address)                                                                           \
    (__extension__({                                                                                         \
        type cb_value;                                                                                       \
        __builtin_memcpy(&cb_value, (const void *)(address), sizeof cb_value);                               \
        cb_value;                                                                                            \
    }))
#define pgm_read_byte(address) CB_PGM_READ(uint8_t, address)
#define pgm_read_word(address) CB_PGM_READ(uint16_t, address)
#define pgm_read_dword(address) CB_PGM_READ(uint32_t, address)
#define pgm_read_byte_near pgm_read_byte
#define pgm_read_word_near pgm_read_word
#define pgm_read_dword_near pgm_read_dword

#endif
