/* As much of Arduino.h as cryptography uses: types, bit macros and tables in flash. No pins, time or Serial.
 */
#ifndef Arduino_h
#define Arduino_h

#include <avr/pgmspace.h>
#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t byte;
typedef uint16_t word;
typedef bool boolean;

#define lowByte(x) ((uint8_t)(x))
#define highByte(x) ((uint8_t)((x) >> 8))
#define bit(n) (1UL << (n))
#define bitRead(x, n) ((x) >> (n)&1)
#define bitSet(x, n) ((x) |= bit(n))
#define bitClear(x, n) ((x) &= ~bit(n))
#define bitWrite(x, n, on) ((on) ? bitSet(x, n) : bitClear(x, n))
#define min(a, b) ((b) < (a) ? (b) : (a))
#define max(a, b) ((b) > (a) ? (b) : (a))

static inline void yield(void)
{
}

#endif
