#include "probe.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t cycles, branches, loads, stores;
    uint32_t stack_bytes;
} counts;

static FILE *channel;
static uint32_t *starts;
static counts *functions;
static size_t function_count;
static uint64_t call_cycles;
static uint32_t stack_top;

static void read_starts(const char *list)
{
    size_t room = strlen(list) / 2 + 1;
    starts = calloc(room, sizeof *starts);
    functions = calloc(room, sizeof *functions);
    if (!starts || !functions)
        err(1, "no memory for a profile");
    for (char *end; *list; list = end + (*end == ',')) {
        starts[function_count++] = (uint32_t)strtoul(list, &end, 16);
        if (end == list)
            errx(2, "a profile needs addresses in hex, not %s", list);
    }
}

int probe_open(int argc, char **argv)
{
    if (argc < 4 || strcmp(argv[argc - 3], "--probe") != 0)
        return argc;
    channel = fdopen(atoi(argv[argc - 2]), "a");
    if (!channel)
        err(1, "the probe's channel");
    read_starts(argv[argc - 1]);
    return argc - 3;
}

bool probe_wants_events(void)
{
    return function_count != 0;
}

static counts *function_at(uint32_t pc)
{
    static counts below_all;
    size_t low = 0, high = function_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (starts[middle] <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &functions[low - 1] : &below_all;
}

void probe_call_begins(uint32_t stack_pointer)
{
    for (size_t i = 0; i < function_count; i++)
        functions[i] = (counts){0};
    call_cycles = 0;
    stack_top = stack_pointer;
}

void probe_call_ends(void)
{
    if (!function_count)
        return;
    const char *separator = "";
    fprintf(channel, "{\"report\":\"call\",\"cycles\":%" PRIu64 ",\"functions\":[", call_cycles);
    for (size_t i = 0; i < function_count; i++) {
        const counts *one = &functions[i];
        if (!one->cycles)
            continue;
        fprintf(channel,
                "%s{\"index\":%zu,\"cycles\":%" PRIu64 ",\"branches\":%" PRIu64 ",\"loads\":%" PRIu64
                ",\"stores\":%" PRIu64 ",\"stack_bytes\":%" PRIu32 "}",
                separator, i, one->cycles, one->branches, one->loads, one->stores, one->stack_bytes);
        separator = ",";
    }
    fputs("]}\n", channel);
    fflush(channel);
}

void probe_cycles(uint32_t pc, uint64_t cycles)
{
    call_cycles += cycles;
    function_at(pc)->cycles += cycles;
}

void probe_branch(uint32_t pc)
{
    function_at(pc)->branches++;
}

void probe_load(uint32_t pc, uint32_t address)
{
    (void)address;
    function_at(pc)->loads++;
}

void probe_store(uint32_t pc, uint32_t address)
{
    (void)address;
    function_at(pc)->stores++;
}

void probe_stack_pointer(uint32_t pc, uint32_t value)
{
    counts *function = function_at(pc);
    if (value < stack_top && stack_top - value > function->stack_bytes)
        function->stack_bytes = stack_top - value;
}

/* `fields` go before the text. */
static void report_fault(const char *fields, const char *text)
{
    if (!channel) {
        fprintf(stderr, "fault: %s\n", text);
        return;
    }
    fprintf(channel, "{\"report\":\"fault\",%s\"text\":\"", fields);
    for (; *text; text++)
        fputc(*text == '"' || *text == '\\' || *text < ' ' || *text > '~' ? '?' : *text, channel);
    fputs("\"}\n", channel);
    fflush(channel);
}

void probe_code_fault(uint32_t pc, bool exact, const char *text)
{
    char fields[64];
    snprintf(fields, sizeof fields, "\"place\":{\"address\":%" PRIu32 ",\"exact\":%s},", pc,
             exact ? "true" : "false");
    report_fault(fields, text);
}

void probe_vfault(const char *format, va_list arguments)
{
    char text[256];
    vsnprintf(text, sizeof text, format, arguments);
    report_fault("", text);
}

void probe_fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    probe_vfault(format, arguments);
    va_end(arguments);
}
