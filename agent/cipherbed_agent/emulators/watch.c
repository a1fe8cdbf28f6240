#include "watch.h"

#include <err.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "taint.h"

enum { MAX_FRAMES = 16, MAX_PUSH_BYTES = 128 };

place watch_place;
frame *watch_frame;
uint8_t *watch_marks;

static uint32_t marks_start, marks_bytes, bottom, top;
static uint32_t first_stack_pointer, deepest_stack_pointer;
static place deepest_place;
static frame frames[MAX_FRAMES];

static struct {
    place where;
    int32_t offset; /* 0 if there is no suspicion */
} suspect;

void *watch_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        err(1, "the inspector is out of memory");
    return memory;
}

void watch_start(uint32_t code_start, uint32_t code_bytes, uint32_t stack_bottom, uint32_t stack_top)
{
    watch_marks = watch_allocate(code_bytes, 1);
    marks_start = code_start;
    marks_bytes = code_bytes;
    bottom = stack_bottom;
    top = stack_top;
}

void machine_region(region_type type, uint32_t start, uint32_t length)
{
    uint8_t mark = type == REGION_OWN_CODE    ? CODE_OWN
                   : type == REGION_INTERFACE ? CODE_INTERFACE
                                              : CODE_DECLASSIFY;
    for (uint32_t at = start - marks_start; length-- && at < marks_bytes; at++)
        watch_marks[at] |= mark;
}

void watch_call_begins(uint32_t stack_pointer)
{
    first_stack_pointer = deepest_stack_pointer = stack_pointer;
    watch_place = deepest_place = (place){0, 0};
    watch_frame = NULL;
    suspect.offset = 0;
}

void watch_call_ends(const call *request, FILE *report)
{
    fprintf(report, ",\"convention\":true,\"stack_bytes\":%" PRIu32 ",\"deepest\":[%" PRIu32 ",%" PRIu32 "]",
            first_stack_pointer - deepest_stack_pointer, deepest_place.pc, deepest_place.own_pc);
    if (!request->tracked)
        return;
    taint_report(report);
    /* What a later call reads of this stack before it has written there is rubbish, and no secret. */
    taint_mark(deepest_stack_pointer, top - deepest_stack_pointer, 0);
}

void watch_stack_pointer(uint32_t value)
{
    if (value < bottom || value > top)
        inspector_stop("overflow", watch_place, top - bottom, "the stack pointer is 0x%" PRIx32, value);
    if (value < deepest_stack_pointer) {
        deepest_stack_pointer = value;
        deepest_place = watch_place;
    }
}

static void stop_if_suspect(void)
{
    if (suspect.offset)
        inspector_stop("convention", suspect.where, 0, "the stack pointer is off by %" PRId32 " on return",
                       suspect.offset);
}

void watch_store(uint32_t address, uint32_t length)
{
    if ((address >= bottom && address <= first_stack_pointer) || inspector_may_write(address, length))
        return;
    /* A push stores before the new stack pointer is seen. */
    if (address < bottom && deepest_stack_pointer - address <= MAX_PUSH_BYTES)
        watch_stack_pointer(address);
    stop_if_suspect();
    while (inspector_may_write(address, 1))
        address++;
    inspector_stop("write", watch_place, address, "a write");
}

void watch_enter(const frame *entered)
{
    /* A tail call, or a loop back to the first instruction, is part of the call that is being watched. */
    if (watch_frame && watch_frame->return_address == entered->return_address)
        return;
    if (watch_frame == &frames[MAX_FRAMES - 1])
        return;
    watch_frame = watch_frame ? watch_frame + 1 : frames;
    *watch_frame = *entered;
}

void watch_leave(const frame *now, const char *const names[])
{
    const frame *before = watch_frame;
    const place returned = {watch_place.pc, before->function};
    if (now->stack_pointer != before->stack_pointer)
        inspector_stop("convention", returned, 0, "the stack pointer is off by %" PRId32 " on return",
                       (int32_t)(now->stack_pointer - before->stack_pointer));
    for (unsigned i = 0; names[i]; i++)
        if (now->saved[i] != before->saved[i])
            inspector_stop("convention", returned, 0, "%s is 0x%" PRIx32 " on return, not 0x%" PRIx32,
                           names[i], now->saved[i], before->saved[i]);
    watch_frame = watch_frame == frames ? NULL : watch_frame - 1;
    suspect.offset = 0;
}

void watch_suspect_return(uint32_t stack_pointer)
{
    if (watch_frame && !suspect.offset) {
        suspect.where = watch_place;
        suspect.offset = (int32_t)(stack_pointer - watch_frame->stack_pointer);
    }
}

void watch_fail(const char *type, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    stop_if_suspect();
    inspector_stop(type, watch_place, 0, "%s", text);
}
