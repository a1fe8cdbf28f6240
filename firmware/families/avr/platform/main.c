/* Start-up and the serial line of an ATmega. UART0 is polled, so that no interrupt disturbs a measurement. */
#include <avr/io.h>
#include <avr/wdt.h>

#include "measure.h"
#include "platform.h"

#ifdef __AVR_ATmega128__
#define RESET_FLAGS MCUCSR
#else
#define RESET_FLAGS MCUSR
#endif

/* At double speed, whose finer steps bring 115,200 baud within 2.1% at 16 MHz. */
#define DIVISOR ((F_CPU + 4UL * CB_BAUD) / (8UL * CB_BAUD) - 1)

uint8_t cb_platform_get(void)
{
    loop_until_bit_is_set(UCSR0A, RXC0);
    return UDR0;
}

void cb_platform_put(uint8_t byte)
{
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = byte;
}

/* The UART sends its last bytes by itself, and takes no cycles from a call that has begun. */
void cb_platform_flush(void)
{
}

int main(void)
{
    /* A watchdog reset leaves the watchdog on, and it stays on until its flag is cleared. */
    RESET_FLAGS = 0;
    wdt_disable();

    UCSR0A = _BV(U2X0);
    UBRR0H = DIVISOR >> 8;
    UBRR0L = DIVISOR & 0xff;
    UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
    UCSR0B = _BV(RXEN0) | _BV(TXEN0);

    bool guard_broken = cb_avr_arm_guard();
    cb_avr_calibrate();
    cb_serve(guard_broken);
}
