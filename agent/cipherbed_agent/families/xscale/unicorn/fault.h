/* What goes wrong in the guest, and in the emulator. */
#ifndef FAULT_H
#define FAULT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <unicorn/unicorn.h>

/* The guest's numbers, which need not be the host's. */
enum { GUEST_SIGILL = 4, GUEST_SIGTRAP = 5, GUEST_SIGBUS = 7, GUEST_SIGFPE = 8, GUEST_SIGSEGV = 11 };

typedef struct {
    int signal; /* 0 if there is no fault */
    uint32_t address;
    uint32_t place; /* where the straight-line code that did it began, if the model is attached */
    bool jumped;    /* to where there is no code */
    char text[160];
} fault;

/* The guest did wrong: stop it, for a signal. Until fault_take, later faults are taken for consequences. */
void fault_raise(uc_engine *uc, int signal, uint32_t address, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool fault_pending(void);
fault fault_take(void);

/* Raise a fault for each bad instruction and each access to memory that is not there. */
void fault_attach(uc_engine *uc);

/* The emulator can't go on. */
void give_up(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));
void require(uc_err error);
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
