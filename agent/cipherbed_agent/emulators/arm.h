/* What ARM and Thumb code have in common: registers, conditions and shifts. */
#ifndef ARM_H
#define ARM_H

#include <stdbool.h>
#include <stdint.h>

enum { SP = 13, LR, PC };
enum { ALWAYS = 14 };
enum { V, C, Z, N, FLAGS }; /* as they stand in the status register, from bit 28 */
enum { LSL, LSR, ASR, ROR, RRX };

static inline bool bit(uint32_t word, unsigned place)
{
    return word >> place & 1;
}

static inline bool condition_holds(unsigned code, uint32_t status_register)
{
    const uint32_t flags = status_register >> 28;
    const bool n = bit(flags, N), z = bit(flags, Z), c = bit(flags, C), v = bit(flags, V);
    const bool holds[] = {z, c, n, v, c && !z, n == v, n == v && !z};
    return code >= ALWAYS || holds[code / 2] != (code & 1);
}

/* By 1 to 255 places. Bit 32 is the carry out. */
static inline uint64_t shifted(uint32_t value, unsigned type, unsigned places)
{
    if (type == LSL)
        return places > 32 ? 0 : ((uint64_t)value << places) & UINT64_C(0x1ffffffff);
    uint64_t high = type == ROR ? value : type == ASR && bit(value, 31) ? UINT32_MAX : 0;
    if (type == LSR && places > 32)
        return 0;
    places = type == ROR ? (places - 1) % 32 + 1 : places > 32 ? 32 : places;
    uint64_t both = high << 32 | value;
    return (uint32_t)(both >> places) | (both >> (places - 1) & 1) << 32;
}

#endif
