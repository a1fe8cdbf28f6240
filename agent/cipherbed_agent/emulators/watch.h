/* What an emulator checks at each instruction of a call that the inspector makes: writes, the stack pointer
 * and the calling convention.
 *
 * Calls get a stack of their own, larger than a board's, so that an overflow can be measured.
 */
#ifndef WATCH_H
#define WATCH_H

#include "inspector.h"

enum { CODE_OWN = 1, CODE_INTERFACE = 2, CODE_DECLASSIFY = 4 };
enum { MAX_SAVED_REGISTERS = 24 };

/* A call of one of the interface's functions that has not returned yet. */
typedef struct {
    uint32_t function, return_address, stack_pointer;
    uint32_t saved[MAX_SAVED_REGISTERS];
} frame;

/* Of the instruction that is about to run. */
extern place watch_place;
/* The innermost frame, or NULL. */
extern frame *watch_frame;
/* The marks of each address of the code, from `code_start` on. */
extern uint8_t *watch_marks;

void *watch_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void watch_start(uint32_t code_start, uint32_t code_bytes, uint32_t stack_bottom, uint32_t stack_top);

void watch_call_begins(uint32_t stack_pointer);
void watch_call_ends(const call *request, FILE *report);

static inline void watch_instruction(uint32_t pc, uint8_t marks)
{
    watch_place.pc = pc;
    if (marks & CODE_OWN)
        watch_place.own_pc = pc;
}

void watch_stack_pointer(uint32_t value);
void watch_store(uint32_t address, uint32_t length);

/* At the first instruction of a CODE_INTERFACE function, and at `watch_frame->return_address`. `names` go
 * with `saved`, and end in NULL.
 */
void watch_enter(const frame *entered);
void watch_leave(const frame *now, const char *const names[]);

/* A return that is about to run with the wrong stack pointer. Code may do so to jump, so this is reported
 * only if the call then goes wrong.
 */
void watch_suspect_return(uint32_t stack_pointer);

/* A crash or a time-out, as for inspector_stop. */
void watch_fail(const char *type, const char *format, ...) __attribute__((format(printf, 2, 3), noreturn));

#endif
