#include "inspector.h"

#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* A step is five little-endian words: one of these, an address, a length, and two words more. */
enum { STEP_WRITE, STEP_FILL, STEP_COPY, STEP_READ, STEP_MARK, STEP_REGION, STEP_CALL, STEP_BUDGET };
enum { CALL_WATCHED = 1, CALL_TRACKED = 2 };
enum { MAX_RANGES = 64 };

typedef struct {
    uint32_t type, address, length, first, second;
} step;

typedef struct {
    struct {
        uint32_t start, length;
    } range[MAX_RANGES];
    unsigned count;
} ranges;

static FILE *reports;
static ranges arena, statics, outputs;
static uint64_t cycles_left = UINT64_MAX;

static void add_range(ranges *list, uint32_t start, uint32_t length)
{
    if (list->count == MAX_RANGES)
        errx(2, "the script has too many regions");
    list->range[list->count].start = start;
    list->range[list->count++].length = length;
}

static bool covers(const ranges *list, uint32_t address)
{
    for (unsigned i = 0; i < list->count; i++)
        if (address - list->range[i].start < list->range[i].length)
            return true;
    return false;
}

bool inspector_may_write(uint32_t address, uint32_t length)
{
    while (length--)
        if (!covers(&outputs, address + length) && !covers(&statics, address + length))
            return false;
    return true;
}

bool inspector_in_arena(uint32_t address)
{
    return covers(&arena, address);
}

void inspector_stop(const char *type, place where, uint32_t address, const char *format, ...)
{
    /* On a line of its own, since a call's report may have begun. */
    fprintf(reports,
            "\n{\"report\":\"stop\",\"type\":\"%s\",\"pc\":%" PRIu32 ",\"own_pc\":%" PRIu32
            ",\"address\":%" PRIu32 ",\"text\":\"",
            type, where.pc, where.own_pc, address);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(reports, format, arguments);
    va_end(arguments);
    fputs("\"}\n", reports);
    _exit(fflush(reports) != 0);
}

static uint8_t *allocated(uint32_t length)
{
    uint8_t *data = malloc((size_t)length + 1);
    if (!data)
        err(1, "no memory for the script");
    return data;
}

static uint8_t *contents(uint32_t address, uint32_t length)
{
    uint8_t *data = allocated(length);
    machine_read(address, data, length);
    return data;
}

static void compare_arena(const uint8_t *before)
{
    enum { STRIDE = 64 };
    uint32_t start = arena.range[0].start, length = arena.range[0].length;
    uint8_t *after = contents(start, length);
    for (uint32_t at = 0; at < length; at++) {
        if (at % STRIDE == 0 && length - at >= STRIDE && memcmp(before + at, after + at, STRIDE) == 0)
            at += STRIDE - 1;
        else if (before[at] != after[at] && !covers(&outputs, start + at))
            inspector_stop("write", (place){0, 0}, start + at, "a write");
    }
    free(after);
}

static void make_call(const step *asked)
{
    const call request = {
        .entry = asked->address,
        .cycle_limit = (uint64_t)asked->second << 32 | asked->first,
        .watched = asked->length & CALL_WATCHED,
        .tracked = asked->length & CALL_TRACKED,
    };
    uint8_t *before = NULL;
    if (!request.watched && arena.count)
        before = contents(arena.range[0].start, arena.range[0].length);

    fputs("{\"report\":\"call\"", reports);
    uint64_t cycles = machine_call(&request, reports);
    if (before)
        compare_arena(before);
    free(before);
    if (cycles > cycles_left)
        inspector_stop("budget", (place){0, 0}, 0, "the script took too long");
    cycles_left -= cycles;
    fputs("}\n", reports);
    outputs.count = 0;
}

static void report_read(uint32_t address, uint32_t length)
{
    uint8_t *data = contents(address, length);
    fputs("{\"report\":\"read\",\"data\":\"", reports);
    for (uint32_t i = 0; i < length; i++) {
        fputc("0123456789abcdef"[data[i] >> 4], reports);
        fputc("0123456789abcdef"[data[i] & 15], reports);
    }
    fputs("\"}\n", reports);
    free(data);
}

static void change_memory(const step *asked, FILE *script)
{
    uint8_t *data = allocated(asked->length);
    if (asked->type == STEP_FILL)
        memset(data, (int)asked->first, asked->length);
    else if (asked->type == STEP_COPY)
        machine_read(asked->first, data, asked->length);
    else if (fread(data, 1, asked->length, script) != asked->length)
        errx(2, "the script is cut short");
    machine_write(asked->address, data, asked->length);
    free(data);
}

static void add_region(region_type type, uint32_t start, uint32_t length)
{
    if (type == REGION_ARENA)
        add_range(&arena, start, length);
    else if (type == REGION_STATIC)
        add_range(&statics, start, length);
    else if (type == REGION_OUTPUT)
        add_range(&outputs, start, length);
    else
        machine_region(type, start, length);
}

void inspector_open(const char *reports_path)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    reports = fopen(reports_path, "w");
    if (!reports)
        err(1, "%s", reports_path);
}

void inspector_run(const char *script_path)
{
    FILE *script = fopen(script_path, "rb");
    if (!script)
        err(1, "%s", script_path);
    for (step asked; fread(&asked, sizeof asked, 1, script) == 1;) {
        if (asked.type <= STEP_COPY)
            change_memory(&asked, script);
        else if (asked.type == STEP_READ)
            report_read(asked.address, asked.length);
        else if (asked.type == STEP_MARK)
            machine_mark(asked.address, asked.length, (uint8_t)asked.first);
        else if (asked.type == STEP_REGION)
            add_region((region_type)asked.first, asked.address, asked.length);
        else if (asked.type == STEP_CALL)
            make_call(&asked);
        else if (asked.type == STEP_BUDGET)
            cycles_left = (uint64_t)asked.second << 32 | asked.first;
    }
    fputs("{\"report\":\"end\"}\n", reports);
    _exit(fclose(reports) != 0);
}
