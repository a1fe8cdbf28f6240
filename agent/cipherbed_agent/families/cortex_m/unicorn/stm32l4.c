/* The STM32L4R5ZI, as the Nucleo-144 wires it. Names are those of its reference manual, RM0432. */
#include "bus.h"
#include "core.h"
#include "probe.h"
#include "uart.h"

enum {
    FLASH_SIZE = 0x1fff75e0,
    TIM2_CR1 = 0x40000000,
    TIM2_EGR = 0x40000014,
    TIM2_CNT = 0x40000024,
    TIM2_PSC = 0x40000028,
    PWR_CR2 = 0x40007004,
    LPUART1_CR1 = 0x40008000,
    LPUART1_BRR = 0x4000800c,
    LPUART1_ISR = 0x4000801c,
    LPUART1_RDR = 0x40008024,
    LPUART1_TDR = 0x40008028,
    RCC_CR = 0x40021000,
    RCC_CFGR = 0x40021008,
    RCC_AHB2ENR = 0x4002104c,
    RCC_APB1ENR1 = 0x40021058,
    RCC_APB1ENR2 = 0x4002105c,
    FLASH_KEYR = 0x40022008,
    FLASH_OPTKEYR = 0x4002200c,
    FLASH_SR = 0x40022010,
    FLASH_CR = 0x40022014,
    FLASH_OPTR = 0x40022020,
    GPIOA = 0x48000000,
    GPIOG_MODER = 0x48001800,
    GPIOG_AFRL = 0x48001820,
    GPIOG_AFRH = 0x48001824,
};
#define DBGMCU_IDCODE 0xe0042000
#define LOCK 0x80000000
#define FLASH_KEYS UINT64_C(0x45670123cdef89ab)

enum { FLASH_START = 0x08000000, BANK_BYTES = 1 << 20, PAGE_BYTES = 4 << 10, ODR = 0x14, BSRR = 0x18 };
enum { PG = 1 << 0, PER = 1 << 1, MER1 = 1 << 2, BKER = 1 << 11, MER2 = 1 << 15, STRT = 1 << 16 };
enum { HSION = 1 << 8, SW_HSI = 1 };

static uint64_t last_keys;
static uint32_t prescaler;
static bool locked;

static void reset(void)
{
    last_keys = prescaler = 0;
    locked = true;
    *bus_word(FLASH_SIZE) = 2 * BANK_BYTES >> 10;
    *bus_word(FLASH_OPTR) = 0xffeff8aa; /* two banks, and no protection */
    *bus_word(DBGMCU_IDCODE) = 0x10036470;
}

static uint32_t baud(void)
{
    const bool has_clock = bus_has(RCC_APB1ENR2, 1) && bus_has(RCC_AHB2ENR, 1 << 6);
    const bool has_supply = bus_has(RCC_APB1ENR1, 1 << 28) && bus_has(PWR_CR2, 1 << 9);
    const bool has_pins = (*bus_word(GPIOG_MODER) >> 14 & 15) == 0xa && *bus_word(GPIOG_AFRL) >> 28 == 8 &&
                          (*bus_word(GPIOG_AFRH) & 15) == 8;
    if (!has_clock || !has_supply || !has_pins || !bus_has(LPUART1_CR1, 0xd) || !*bus_word(LPUART1_BRR))
        return 0;
    const uint64_t clock_hz = (*bus_word(RCC_CFGR) & 3) == SW_HSI ? 16000000 : 4000000;
    return (uint32_t)(256 * clock_hz / *bus_word(LPUART1_BRR));
}

static uint32_t read_word(uint32_t address)
{
    const uint32_t stored = *bus_word(address);
    switch (address) {
    case LPUART1_ISR:
        return 1 << 7 | (uint32_t)uart_has_byte() << 5;
    case LPUART1_RDR:
        return uart_receive();
    case TIM2_CNT:
        return bus_has(RCC_APB1ENR1, 1) && bus_has(TIM2_CR1, 1) ? (uint32_t)(core_cycles / (prescaler + 1))
                                                                : 0;
    case RCC_CR:
        return stored | (stored & HSION) << 2;
    case RCC_CFGR:
        return (stored & ~UINT32_C(0xc)) | (stored & 3) << 2;
    case FLASH_SR:
        return 0;
    case FLASH_CR:
        return (stored & ~(STRT | LOCK)) | (locked ? LOCK : 0);
    default:
        return stored;
    }
}

static void flash_control(uint32_t value)
{
    if (value & STRT && value & PER)
        core_erase(FLASH_START + (value & BKER ? BANK_BYTES : 0) + (value >> 3 & 255) * PAGE_BYTES,
                   PAGE_BYTES);
    if (value & STRT && value & MER1)
        core_erase(FLASH_START, BANK_BYTES);
    if (value & STRT && value & MER2)
        core_erase(FLASH_START + BANK_BYTES, BANK_BYTES);
    locked = value & LOCK;
}

static void write_word(uint32_t address, uint32_t value, uint32_t mask)
{
    if (address == LPUART1_TDR) {
        uart_send((uint8_t)value);
    } else if (address == TIM2_EGR) {
        prescaler = *bus_word(TIM2_PSC) & 0xffff;
    } else if (address == FLASH_KEYR) {
        last_keys = last_keys << 32 | value;
        locked = locked && last_keys != FLASH_KEYS;
    } else if (address == FLASH_OPTKEYR) {
        probe_fault("an attempt to unlock the option bytes");
    } else if (address == FLASH_CR && !locked) {
        flash_control(value);
    } else if (address - GPIOA < 0x2400 && address % 0x400 == BSRR) {
        uint32_t *pins = bus_word(address - BSRR + ODR);
        *pins = (*pins & ~((value & mask) >> 16)) | (value & mask & 0xffff);
    }
}

static bool program(uint32_t address, uint32_t value)
{
    if (locked || !bus_has(FLASH_CR, PG))
        return false;
    core_program(address, &value, sizeof value);
    return true;
}

const chip_type STM32L4 = {
    .name = "STM32L4",
    .is_m4 = true,
    .flash_start = FLASH_START,
    .flash_bytes = 2 * BANK_BYTES,
    .ram_bytes = 192 << 10,
    .image_start = FLASH_START,
    .cpu_id = 0x410fc241,
    .debug_port_id = 0x2ba01477,
    .access_port_id = 0x24770011,
    .reset = reset,
    .read = read_word,
    .write = write_word,
    .program = program,
    .baud = baud,
};
