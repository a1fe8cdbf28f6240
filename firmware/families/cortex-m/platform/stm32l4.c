/* The STM32L4R5 as the Nucleo-144 wires it. Registers are named as in its reference manual, RM0432. */
#include "chip.h"

#ifdef CB_CHIP_STM32L4

#if CB_CLOCK_HZ != 16000000
#error "the clock is HSI16"
#endif

#define TIM2_CR1 REGISTER32(0x40000000)
#define TIM2_EGR REGISTER32(0x40000014)
#define TIM2_CNT REGISTER32(0x40000024)
#define TIM2_PSC REGISTER32(0x40000028)
#define PWR_CR2 REGISTER32(0x40007004)
#define LPUART1_CR1 REGISTER32(0x40008000)
#define LPUART1_CR3 REGISTER32(0x40008008)
#define LPUART1_BRR REGISTER32(0x4000800c)
#define LPUART1_ISR REGISTER32(0x4000801c)
#define LPUART1_RDR REGISTER32(0x40008024)
#define LPUART1_TDR REGISTER32(0x40008028)
#define RCC_CR REGISTER32(0x40021000)
#define RCC_CFGR REGISTER32(0x40021008)
#define RCC_AHB2ENR REGISTER32(0x4002104c)
#define RCC_APB1ENR1 REGISTER32(0x40021058)
#define RCC_APB1ENR2 REGISTER32(0x4002105c)
#define FLASH_ACR REGISTER32(0x40022000)
#define GPIO_MODER(port) REGISTER32(0x48000000 + 0x400 * (port))
#define GPIO_BSRR(port) REGISTER32(0x48000018 + 0x400 * (port))
#define GPIO_AFR(port, pin) REGISTER32(0x48000020 + 0x400 * (port) + 4 * ((pin) / 8))

enum { HSION = 1 << 8, HSIRDY = 1 << 10, SW = 3, SW_HSI = 1, SWS = 3 << 2, SWS_HSI = 1 << 2, LATENCY = 15 };
enum { GPIOA_TO_G_EN = 0x7f, TIM2EN = 1 << 0, PWREN = 1 << 28, LPUART1EN = 1 << 0, IOSV = 1 << 9 };
enum { PORT_G = 6, TX_PIN = 7, RX_PIN = 8, OUTPUT = 1, ALTERNATE = 2, AF_LPUART1 = 8 };
enum { UE = 1 << 0, RE = 1 << 2, TE = 1 << 3, OVRDIS = 1 << 12, RXNE = 1 << 5, TXE = 1 << 7 };
enum { CEN = 1, UG = 1 };

static void set_mode(unsigned port, unsigned pin, uint32_t mode)
{
    GPIO_MODER(port) = (GPIO_MODER(port) & ~(UINT32_C(3) << 2 * pin)) | mode << 2 * pin;
}

static void give_to_uart(unsigned pin)
{
    GPIO_AFR(PORT_G, pin) |= (uint32_t)AF_LPUART1 << 4 * (pin % 8);
    set_mode(PORT_G, pin, ALTERNATE);
}

void cb_chip_start(void)
{
    RCC_CR |= HSION;
    while (!(RCC_CR & HSIRDY)) {
    }
    RCC_CFGR = (RCC_CFGR & ~(uint32_t)SW) | SW_HSI;
    while ((RCC_CFGR & SWS) != SWS_HSI) {
    }
    FLASH_ACR &= ~(uint32_t)LATENCY;

    RCC_AHB2ENR |= GPIOA_TO_G_EN;
    RCC_APB1ENR1 |= TIM2EN | PWREN;
    RCC_APB1ENR2 |= LPUART1EN;
    (void)RCC_APB1ENR2; /* A peripheral's clock starts two cycles after it is enabled. */
    PWR_CR2 |= IOSV;    /* Port G has a supply of its own. */

    give_to_uart(TX_PIN);
    give_to_uart(RX_PIN);
    LPUART1_BRR = (uint32_t)((256 * (uint64_t)CB_CLOCK_HZ + CB_BAUD / 2) / CB_BAUD);
    LPUART1_CR3 = OVRDIS; /* Or a byte that came during a call would stop all later ones. */
    LPUART1_CR1 = UE | RE | TE;

    TIM2_PSC = CB_STEP_CYCLES - 1;
    TIM2_EGR = UG; /* The prescaler is loaded at an update. */
    TIM2_CR1 = CEN;
}

uint32_t cb_chip_steps(void)
{
    return TIM2_CNT;
}

void cb_chip_set_pin(unsigned pin, bool high)
{
    GPIO_BSRR(pin / 16) = UINT32_C(1) << (pin % 16 + (high ? 0 : 16));
    set_mode(pin / 16, pin % 16, OUTPUT);
}

uint8_t cb_platform_get(void)
{
    while (!(LPUART1_ISR & RXNE)) {
    }
    return (uint8_t)LPUART1_RDR;
}

void cb_platform_put(uint8_t byte)
{
    while (!(LPUART1_ISR & TXE)) {
    }
    LPUART1_TDR = byte;
}

#endif
