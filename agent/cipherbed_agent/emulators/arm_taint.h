/* How secrets pass through an ARM core's shifter, adder and flags. */
#ifndef ARM_TAINT_H
#define ARM_TAINT_H

#include "arm.h"
#include "taint.h"

typedef struct {
    uint32_t value;
    taint of;
} operand;

static inline taint whole(taint value)
{
    return tainted(UINT32_MAX, value.secrets);
}

static inline operand inverted(operand in)
{
    return (operand){~in.value, in.of};
}

/* On every bit, since each result is either the new value or the old one. */
static inline taint taint_of_condition(unsigned code, const taint flags[FLAGS])
{
    static const uint8_t tested[] = {
        1 << Z, 1 << C, 1 << N, 1 << V, 1 << C | 1 << Z, 1 << N | 1 << V, 1 << N | 1 << V | 1 << Z};
    taint all = PUBLIC;
    for (unsigned flag = 0; flag < FLAGS && code < ALWAYS; flag++)
        if (bit(tested[code / 2], flag))
            all = either(all, whole(flags[flag]));
    return all;
}

/* Of the flags, each in its place in the status register. */
static inline taint taint_of_status(const taint flags[FLAGS])
{
    taint all = PUBLIC;
    for (unsigned flag = 0; flag < FLAGS; flag++)
        all = either(all, (taint){flags[flag].bits << (28 + flag), flags[flag].secrets});
    return all;
}

/* `carry` comes in as the flag, and leaves with the taint of the carry out. Only RRX needs its value. */
static inline operand shifted_operand(operand in, unsigned type, operand places, operand *carry)
{
    const unsigned count = places.value & 0xff;
    operand out = in;
    if (type == RRX) {
        out = (operand){in.value >> 1 | carry->value << 31,
                        tainted(in.of.bits >> 1 | carry->of.bits << 31, in.of.secrets | carry->of.secrets)};
        carry->of = tainted(in.of.bits & 1, in.of.secrets);
    } else if (count) {
        const uint64_t bits = shifted(in.of.bits, type, count);
        out = (operand){(uint32_t)shifted(in.value, type, count), tainted((uint32_t)bits, in.of.secrets)};
        carry->of = tainted(bits >> 32 & 1, in.of.secrets);
    }
    if (places.of.bits & 0xff) {
        out.of = whole(either(in.of, places.of));
        carry->of = tainted(1, out.of.secrets | carry->of.secrets);
    }
    return out;
}

/* Of `bytes` bytes of memory, as a register would hold them. */
static inline taint taint_of_load(uint32_t address, unsigned bytes)
{
    taint value = PUBLIC;
    for (unsigned i = 0; i < bytes; i++) {
        const byte_taint *byte = taint_at(address + i);
        value = either(value, (taint){(uint32_t)byte->bits << 8 * i, byte->secrets});
    }
    return value;
}

static inline void taint_store(uint32_t address, unsigned bytes, taint value)
{
    for (unsigned i = 0; i < bytes; i++) {
        const taint part = tainted(value.bits >> 8 * i & 0xff, value.secrets);
        *taint_at(address + i) = (byte_taint){(uint8_t)part.bits, part.secrets};
    }
}

#endif
