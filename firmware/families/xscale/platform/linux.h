/* The system calls that an image makes, all of which Linux has had on ARM since 2.4. Failure is -errno. */
#ifndef CB_LINUX_H
#define CB_LINUX_H

#include <stddef.h>
#include <stdint.h>

enum { EINTR = 4 };
enum { PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2 };
enum { MAP_PRIVATE = 0x2, MAP_ANONYMOUS = 0x20, MAP_NORESERVE = 0x4000 };
enum { SIGNAL_ILL = 4, SIGNAL_TRAP = 5, SIGNAL_ABRT = 6, SIGNAL_BUS = 7, SIGNAL_FPE = 8, SIGNAL_SEGV = 11 };
enum { SA_SIGINFO = 0x4, SA_ONSTACK = 0x08000000 };

typedef struct {
    uint32_t seconds, microseconds;
} linux_time;

typedef struct {
    void *base;
    int flags;
    size_t size;
} linux_stack;

/* The beginnings of siginfo_t and ucontext_t. */
typedef struct {
    int signal, error, code;
    uintptr_t address;
} linux_signal_info;

typedef struct {
    uint32_t before_registers[8];
    uintptr_t registers[16];
} linux_context;

typedef struct {
    void (*handler)(int signal, const linux_signal_info *info, const linux_context *context);
    uint32_t flags;
    void (*restorer)(void);
    uint32_t mask[2];
} linux_action;

void linux_exit(int status) __attribute__((noreturn));
int linux_read(int file, void *data, size_t length);
int linux_write(int file, const void *data, size_t length);
int linux_gettimeofday(linux_time *time, void *zone);
int linux_mprotect(void *start, size_t length, int protection);
int linux_rt_sigaction(int signal, const linux_action *action, linux_action *old, size_t mask_bytes);
int linux_sigaltstack(const linux_stack *stack, linux_stack *old);
void *linux_mmap2(void *start, size_t length, int protection, int flags, int file, size_t page);

#endif
