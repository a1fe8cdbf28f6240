/* For an ATmega128. Any fault that the probe sees spoils all its output from then on. */
#include "probe.h"

#include <avr/interrupt.h>
#include <string.h>

#include "cipher.h"

#include CIPHER_HEADER

enum { ROOM = 620, GUARD = 0xa7, MAX_SHIFT = 7 };

typedef void function(void);
/* In checked_call.S. Calls `callee`, and gives 0 if it kept to the calling convention. */
uint8_t checked_call(uintptr_t first, uintptr_t second, uintptr_t third, uintptr_t fourth, function *callee);

static uint8_t home[sizeof(CIPHER(ctx)) + MAX_SHIFT + 2], *context;
static uint8_t room[ROOM];
static uint8_t fault;
static uint16_t seed = 1;
static volatile uint8_t ticks;

/* It overwrites whatever a cipher may have left below the stack pointer. */
ISR(TIMER0_OVF_vect)
{
    ticks = 1;
}

static uint16_t draw(uint16_t below)
{
    seed = seed * 25173 + 13849;
    return (seed >> 4) % below;
}

static void call(function *callee, const void *second, uintptr_t third, size_t length)
{
    const uint8_t status = SREG;

    ticks = 0;
    TCCR0 = 1 << CS00;
    TIMSK |= 1 << TOIE0;
    sei();
    fault |= checked_call((uintptr_t)context, (uintptr_t)second, third, length, callee);
    fault |= !(SREG & 1 << SREG_I) || (length > 200 && !ticks);
    TIMSK &= ~(1 << TOIE0);
    TCCR0 = 0;
    SREG = status;
    fault |= context[-1] != GUARD || context[sizeof(CIPHER(ctx))] != GUARD;
}

static uint8_t pattern(uint16_t place)
{
    return (uint8_t)(place + (place >> 8));
}

/* One call: empty, short, of whole blocks or of more than 255 bytes; in place or not; at any address. */
static void refill(cb_probe_ctx *ctx)
{
    const uint16_t lengths[] = {draw(4), draw(20), draw(150), 16 * draw(17), draw(300), 256 + draw(300)};
    const uint16_t length = lengths[draw(6)], in = 1 + draw(MAX_SHIFT);
    const uint16_t out = length < 300 && draw(2) ? ROOM / 2 + draw(MAX_SHIFT) : in;

    for (uint16_t i = 0; i < ROOM; i++)
        room[i] = pattern(i);
    call((function *)CIPHER(encrypt), room + out, (uintptr_t)(room + in), length);
    for (uint16_t i = 0; i < ROOM; i++) {
        if (i >= out && i < out + length)
            room[i] ^= pattern(i - out + in);
        else
            fault |= room[i] != pattern(i);
    }
    ctx->next = out;
    ctx->end = out + length;
}

void cb_probe_key_setup(cb_probe_ctx *ctx, const uint8_t *key, size_t iv_length)
{
    memset(home, GUARD, sizeof home);
    context = home + 1 + draw(MAX_SHIFT);
#if HAS_TABLES
    call(CIPHER(table_setup), NULL, 0, 0);
#endif
    call((function *)CIPHER(key_setup), key, iv_length, 0);
    ctx->next = ctx->end;
}

#if HAS_IV
/* First with another IV, of which nothing may remain. */
void cb_probe_iv_setup(cb_probe_ctx *ctx, const uint8_t *iv)
{
    if (!REKEYS) {
        call((function *)CIPHER(iv_setup), room, 0, 0);
        refill(ctx);
    }
    call((function *)CIPHER(iv_setup), iv, 0, 0);
    ctx->next = ctx->end;
}
#endif

void cb_probe_encrypt(cb_probe_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    while (length--) {
        while (ctx->next == ctx->end)
            refill(ctx);
        *out++ = *in++ ^ room[ctx->next++] ^ fault;
    }
}
