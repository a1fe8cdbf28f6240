#include "taint.h"

#include <inttypes.h>

#include "watch.h"

enum { PAGE_BITS = 16, SLOTS = 1 << 14, MAX_SITES = SLOTS / 2 };

typedef struct {
    place where;
    dependency type;
    uint8_t secrets; /* 0 in a free slot */
    uint32_t trace;  /* a hash of all its outcomes, in order */
} site;

static site slots[SLOTS];
static site *sites[MAX_SITES];
static unsigned site_count;

byte_taint *taint_at(uint32_t address)
{
    static byte_taint *pages[1 << (32 - PAGE_BITS)];
    byte_taint **page = &pages[address >> PAGE_BITS];
    if (!*page)
        *page = watch_allocate(1 << PAGE_BITS, sizeof **page);
    return &(*page)[address & ((1 << PAGE_BITS) - 1)];
}

void taint_mark(uint32_t address, uint32_t length, uint8_t secrets)
{
    while (length--)
        *taint_at(address++) = (byte_taint){secrets ? 0xff : 0, secrets};
}

void machine_mark(uint32_t address, uint32_t length, uint8_t secrets)
{
    taint_mark(address, length, secrets);
}

void taint_decides(dependency type, taint cause, uint32_t outcome)
{
    if (!(cause.secrets & ~RECEIVED_TAG))
        return;
    unsigned slot = (watch_place.pc * 31 + watch_place.own_pc) * UINT32_C(2654435761) >> 18;
    site *found;
    do
        found = &slots[slot++ % SLOTS];
    while (found->secrets && (found->where.pc != watch_place.pc ||
                              found->where.own_pc != watch_place.own_pc || found->type != type));
    if (!found->secrets) {
        /* Unrolled table lookups can fill any list, so they leave room for the branches. */
        if (site_count >= (type == ON_ADDRESS ? MAX_SITES / 2 : MAX_SITES))
            return;
        *found = (site){.where = watch_place, .type = type, .trace = UINT32_C(0x811c9dc5)};
        sites[site_count++] = found;
    }
    found->secrets |= cause.secrets;
    found->trace = (found->trace ^ outcome) * UINT32_C(0x01000193); /* FNV-1a, on words */
}

void taint_report(FILE *report)
{
    static const char *const names[] = {"branch", "equal-branch", "address", "duration"};
    fputs(",\"dependencies\":[", report);
    for (unsigned i = 0; i < site_count; i++) {
        site *one = sites[i];
        fprintf(report, "%s[\"%s\",%" PRIu32 ",%" PRIu32 ",%u,%" PRIu32 "]", i ? "," : "", names[one->type],
                one->where.pc, one->where.own_pc, one->secrets, one->trace);
        one->secrets = 0;
    }
    fputc(']', report);
    site_count = 0;
}
