/* What goes wrong is told to the probe, for the agent to quote. */
#ifndef FAULT_H
#define FAULT_H

#include <stddef.h>
#include <stdint.h>
#include <unicorn/unicorn.h>

/* The guest's numbers, which need not be the host's. */
enum { GUEST_SIGILL = 4, GUEST_SIGTRAP = 5, GUEST_SIGBUS = 7, GUEST_SIGFPE = 8, GUEST_SIGSEGV = 11 };

typedef struct {
    int signal; /* 0 if there is no fault */
    uint32_t address;
} fault;

/* The guest did wrong: stop it, for a signal. Until fault_take, later faults are taken for consequences. */
void fault_raise(uc_engine *uc, int signal, uint32_t address, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
fault fault_take(void);

/* The emulator can't go on. */
void give_up(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));
void require(uc_err error);
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
