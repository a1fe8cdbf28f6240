/* What every emulator tells the agent about the program that it runs. probe.py is the other end.
 *
 * Reports are lines of JSON, on a file that the agent passes:  ... --probe DESCRIPTOR STARTS
 * STARTS is the addresses of the image's functions, ascending, in hex and separated by commas. If there are
 * any, each call is reported with its counts by function. `pc` is always an address within the function that
 * does the work.
 */
#ifndef PROBE_H
#define PROBE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* Takes those arguments from the end of the command line, if it has them. Returns how many are left. */
int probe_open(int argc, char **argv);

/* Whether the events below are wanted. If not, an emulator may run faster and leave them out. */
bool probe_wants_events(void);

void probe_call_begins(uint32_t stack_pointer);
void probe_call_ends(void);

void probe_cycles(uint32_t pc, uint64_t cycles);
void probe_branch(uint32_t pc); /* a conditional one, taken or not */
void probe_load(uint32_t pc, uint32_t address);
void probe_store(uint32_t pc, uint32_t address);
void probe_stack_pointer(uint32_t pc, uint32_t value);

/* What went wrong, in words for the run's reason. With no agent, they go to standard error. */
void probe_fault(const char *format, ...) __attribute__((format(printf, 1, 2)));
void probe_vfault(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* The same, for what the code at `pc` did. Unless `exact`, it was straight-line code that begins there. */
void probe_code_fault(uint32_t pc, bool exact, const char *text);

#endif
