/* The harness is a call server: it moves bytes in and out of an image's buffers and calls its entries.
 * It knows no cipher. docs/architecture.md describes the frames.
 */
#ifndef CB_HARNESS_H
#define CB_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../lib/common/rom.h" /* By its path, since a source may have a folder `common` too. */

/* A wrapper that loads the arguments of one library function and calls it. */
typedef void (*cb_entry)(void);

typedef struct {
    void *data;
    size_t size;
    bool restored; /* calls change it, so a batch puts it back before each repeat */
} cb_buffer;

/* The builder makes these from the cb_entry_* and cb_buffer_* symbols of the kind's entries.c. */
extern const cb_entry cb_entries[] CB_ROM;
extern const cb_buffer cb_buffers[] CB_ROM;
extern const uint8_t cb_entry_count CB_ROM;
extern const uint8_t cb_buffer_count CB_ROM;
extern const uint8_t cb_build_id[8] CB_ROM;
/* Whether the buffers hold all of the code's state, so that a call can be made again. */
extern const bool cb_repeatable CB_ROM;

typedef struct {
    uint8_t sequence;
    uint8_t command;
    uint8_t target; /* a buffer or an entry */
    uint8_t paint;  /* for a timed call, the pin to raise, as the platform numbers them */
    uint32_t argument[3];
} cb_request;

/* An entry takes its integer arguments from here, and may leave a status. */
extern cb_request cb_current;
extern int16_t cb_status;

/* The baseline that a platform subtracts from cycles and stack. */
void cb_empty_entry(void);

/* Send the banner. Outside of start-up the agent takes it for a crash or, if the guard was broken,
 * a stack overflow. A fault handler may call it.
 */
void cb_announce(bool guard_broken);

enum { CB_FAULT_PC = 1, CB_FAULT_PC_EXACT = 2, CB_FAULT_ADDRESS = 4 };

typedef struct {
    uint32_t pc, address;
    uint32_t known; /* what the processor has recorded, as CB_FAULT_ bits */
} cb_fault;

/* The banner, from the handler of a processor that reports its faults. */
void cb_announce_fault(bool guard_broken, const cb_fault *fault);

/* Announce, and then serve for ever. `guard_broken` is the guard's state as the last reset found it. */
void cb_serve(bool guard_broken) __attribute__((noreturn));

#endif
