/* The inspector calls an image's entries as a script says, and reports what each call did.
 *
 * It runs where the image was built: in an emulator, or on the host within the image itself. This part reads
 * the script and writes the reports. cipherbed_agent/emulators/inspector.py is the other end of both.
 */
#ifndef INSPECTOR_H
#define INSPECTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    REGION_ARENA,      /* where the script keeps its buffers */
    REGION_STATIC,     /* RAM that every call may write */
    REGION_OUTPUT,     /* RAM that the next call may write */
    REGION_OWN_CODE,   /* code that has source lines, and so is not the C library's or the compiler's */
    REGION_INTERFACE,  /* a function that must keep the calling convention */
    REGION_DECLASSIFY, /* a function whose two arguments are bytes that are public from then on */
} region_type;

typedef struct {
    uint32_t entry;
    uint64_t cycle_limit;
    bool watched; /* If not, it may run at full speed, and only its writes to the arena are checked. */
    bool tracked; /* Secrets are followed too. */
} call;

/* ---- What a machine supplies ---- */

void machine_read(uint32_t address, uint8_t *data, uint32_t length);
/* The bytes are public afterwards. */
void machine_write(uint32_t address, const uint8_t *data, uint32_t length);
void machine_mark(uint32_t address, uint32_t length, uint8_t secrets);
void machine_region(region_type type, uint32_t start, uint32_t length);
/* It adds its own fields to the call's report, each with a comma before it. Returns the cycles used. */
uint64_t machine_call(const call *request, FILE *report);

/* ---- What it is given ---- */

void inspector_open(const char *reports_path);
void inspector_run(const char *script_path) __attribute__((noreturn));

bool inspector_may_write(uint32_t address, uint32_t length);
bool inspector_in_arena(uint32_t address);

typedef struct {
    uint32_t pc, own_pc; /* The second is the last instruction of REGION_OWN_CODE. 0 is unknown. */
} place;

/* End the script. `type` is one of those of inspector.py's `Stop`. */
void inspector_stop(const char *type, place where, uint32_t address, const char *format, ...)
    __attribute__((format(printf, 4, 5), noreturn));

#endif
