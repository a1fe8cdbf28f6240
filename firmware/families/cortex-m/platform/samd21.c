/* The SAM D21 as the Arduino Zero wires it. Registers are named as in its data sheet. */
#include "chip.h"

#ifdef CB_CHIP_SAMD21

#if CB_CLOCK_HZ != 8000000
#error "the clock is OSC8M, undivided"
#endif

#define PM_APBCMASK REGISTER32(0x40000420)
#define SYSCTRL_OSC8M REGISTER32(0x40000820)
#define GCLK_STATUS REGISTER8(0x40000c01)
#define GCLK_CLKCTRL REGISTER16(0x40000c02)
#define NVMCTRL_CTRLB REGISTER32(0x41004004)
#define PORT_DIRSET(port) REGISTER32(0x41004408 + 0x80 * (port))
#define PORT_OUTCLR(port) REGISTER32(0x41004414 + 0x80 * (port))
#define PORT_OUTSET(port) REGISTER32(0x41004418 + 0x80 * (port))
#define PORTB_PMUX(pin) REGISTER8(0x410044b0 + (pin) / 2)
#define PORTB_PINCFG(pin) REGISTER8(0x410044c0 + (pin))
#define SERCOM5_CTRLA REGISTER32(0x42001c00)
#define SERCOM5_CTRLB REGISTER32(0x42001c04)
#define SERCOM5_BAUD REGISTER16(0x42001c0c)
#define SERCOM5_INTFLAG REGISTER8(0x42001c18)
#define SERCOM5_SYNCBUSY REGISTER32(0x42001c1c)
#define SERCOM5_DATA REGISTER16(0x42001c28)
#define TC4_CTRLA REGISTER16(0x42003000)
#define TC4_READREQ REGISTER16(0x42003002)
#define TC4_STATUS REGISTER8(0x4200300f)
#define TC4_COUNT REGISTER32(0x42003010)

enum { APBC_SERCOM5 = 1 << 7, APBC_TC4 = 1 << 12, APBC_TC5 = 1 << 13 };
enum { OSC8M_PRESC = 3 << 8, CTRLB_RWS = 15 << 1, SYNCBUSY = 1 << 7, ENABLE = 1 << 1 };
enum { CLKEN = 1 << 14, GCLK_SERCOM5_CORE = 25, GCLK_TC4_TC5 = 28 };
enum { TX_PIN = 22, RX_PIN = 23, BOTH_FUNCTION_D = 0x33, PMUXEN = 1 };
enum { INTERNAL_CLOCK = 1 << 2, TX_ON_PAD2 = 1 << 16, RX_ON_PAD3 = 3 << 20, LSB_FIRST = 1 << 30 };
enum { TXEN = 1 << 16, RXEN = 1 << 17, DRE = 1 << 0, RXC = 1 << 2 };
enum { COUNT32 = 2 << 2, DIV1024 = 7 << 8, READ_COUNT = 1 << 15 | 0x10 };

/* From generator 0, which is the CPU's. After a reset that is OSC8M. */
static void give_clock(uint16_t peripheral)
{
    GCLK_CLKCTRL = CLKEN | peripheral;
    while (GCLK_STATUS & SYNCBUSY) {
    }
}

static void start_uart(void)
{
    give_clock(GCLK_SERCOM5_CORE);
    PORTB_PMUX(TX_PIN) = BOTH_FUNCTION_D;
    PORTB_PINCFG(TX_PIN) = PMUXEN;
    PORTB_PINCFG(RX_PIN) = PMUXEN;
    SERCOM5_CTRLA = LSB_FIRST | RX_ON_PAD3 | TX_ON_PAD2 | INTERNAL_CLOCK;
    SERCOM5_CTRLB = TXEN | RXEN;
    SERCOM5_BAUD = (uint16_t)(65536 - 65536 * 16 * (uint64_t)CB_BAUD / CB_CLOCK_HZ);
    SERCOM5_CTRLA |= ENABLE;
    while (SERCOM5_SYNCBUSY) {
    }
}

static void wait_for_counter(void)
{
    while (TC4_STATUS & SYNCBUSY) {
    }
}

void cb_chip_start(void)
{
    SYSCTRL_OSC8M &= ~(uint32_t)OSC8M_PRESC;
    NVMCTRL_CTRLB &= ~(uint32_t)CTRLB_RWS;
    PM_APBCMASK |= APBC_SERCOM5 | APBC_TC4 | APBC_TC5;
    start_uart();

    /* TC5 is the upper half of TC4. */
    give_clock(GCLK_TC4_TC5);
    TC4_CTRLA = COUNT32 | DIV1024;
    wait_for_counter();
    TC4_CTRLA = COUNT32 | DIV1024 | ENABLE;
    wait_for_counter();
}

uint32_t cb_chip_steps(void)
{
    TC4_READREQ = READ_COUNT;
    wait_for_counter();
    return TC4_COUNT;
}

void cb_chip_set_pin(unsigned pin, bool high)
{
    const uint32_t port = pin / 32, bit = UINT32_C(1) << pin % 32;
    PORT_DIRSET(port) = bit;
    if (high)
        PORT_OUTSET(port) = bit;
    else
        PORT_OUTCLR(port) = bit;
}

uint8_t cb_platform_get(void)
{
    while (!(SERCOM5_INTFLAG & RXC)) {
    }
    return (uint8_t)SERCOM5_DATA;
}

void cb_platform_put(uint8_t byte)
{
    while (!(SERCOM5_INTFLAG & DRE)) {
    }
    SERCOM5_DATA = byte;
}

#endif
