/* Start-up and faults. The addresses are those of the ARMv6-M and ARMv7-M Architecture Reference Manuals. */
#include "calls.h"
#include "chip.h"

#define SYST_CSR REGISTER32(0xe000e010)
#define SYST_RVR REGISTER32(0xe000e014)
#define SYST_CVR REGISTER32(0xe000e018)
#define VTOR REGISTER32(0xe000ed08)
#define CFSR REGISTER32(0xe000ed28)
#define BFAR REGISTER32(0xe000ed38)
#define CPACR REGISTER32(0xe000ed88)

enum { SYSTICK_ON_CPU_CLOCK = 5, FPU_FULL_ACCESS = 0xf << 20 };
enum { IMPRECISE_BUS_FAULT = 1 << 10, BFAR_VALID = 1 << 15 };
enum { FRAME_BYTES = 32, FRAME_PC = 6 };

/* A push that runs off the stack leaves the stack pointer where it was, at most this far from the end. */
enum { PUSH_BYTES = 128 };
enum { FAR_BYTES = 64 << 20 };

extern const uint32_t cb_vectors[], __data_load[];
extern uint32_t __data_end[], __bss_start[], __bss_end[];

void cb_reset(void) __attribute__((noreturn));
void cb_report_fault(const uint32_t *frame) __attribute__((noreturn));

void cb_reset(void)
{
    const uint32_t *from = __data_load;
    for (uintptr_t at = (uintptr_t)__data_start; at < (uintptr_t)__data_end; at += 4)
        REGISTER32(at) = *from++;
    for (uintptr_t at = (uintptr_t)__bss_start; at < (uintptr_t)__bss_end; at += 4)
        REGISTER32(at) = 0;

    VTOR = (uintptr_t)cb_vectors;
#ifdef __ARM_FP
    CPACR |= FPU_FULL_ACCESS;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif
    cb_chip_start();
    SYST_RVR = 0xffffff;
    SYST_CVR = 0;
    SYST_CSR = SYSTICK_ON_CPU_CLOCK;
    cb_arm_guard();
    cb_serve(false);
}

/* `frame` is where the core has saved its registers, or has tried to. An M0+ records no cause. */
void cb_report_fault(const uint32_t *frame)
{
    const uintptr_t at = (uintptr_t)frame, start = (uintptr_t)cb_ram_start;
    cb_fault fault = {0};
    if (at >= start && at + FRAME_BYTES <= cb_vectors[0] && at % 4 == 0) {
        fault.pc = frame[FRAME_PC];
        fault.known = CB_FAULT_PC | CB_FAULT_PC_EXACT;
    }
#if __ARM_ARCH >= 7
    if (CFSR & IMPRECISE_BUS_FAULT)
        fault.known &= ~CB_FAULT_PC_EXACT;
    if (CFSR & BFAR_VALID) {
        fault.address = BFAR;
        fault.known |= CB_FAULT_ADDRESS;
    }
#endif
    cb_announce_fault((at < start + PUSH_BYTES && at > start - FAR_BYTES) || cb_platform_guard_broken(),
                      &fault);
    for (;;)
        cb_platform_get();
}

/* The UART sends its last bytes by itself, and takes no cycles from a call that has begun. */
void cb_platform_flush(void)
{
}
