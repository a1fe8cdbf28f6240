/* A heap for users' code, the same on every board. The builder renames their calls of malloc and the rest.
 *
 * It takes the first free block that fits. Its peak, with each block's header, counts as RAM.
 */
#include <string.h>

#include "harness.h"

#ifdef __AVR__
#define ALIGNMENT 1
#define HEADER sizeof(size_t)
#else
#define ALIGNMENT (2 * sizeof(size_t))
#define HEADER ALIGNMENT
#endif

/* A header has the size of its block, and these two bits. */
#define USED ((size_t)1 << (8 * sizeof(size_t) - 1))
#define REACHED (USED >> 1)

extern uint8_t *const cb_heap_bounds[2];
static size_t top;
uint32_t cb_heap_peak;

static size_t *header(size_t at)
{
    return (size_t *)(void *)(cb_heap_bounds[0] + at);
}

static size_t size_of(size_t at)
{
    return *header(at) & (REACHED - 1);
}

static size_t after(size_t at)
{
    return at + HEADER + size_of(at);
}

/* To return NULL would look like a fault of the caller. The inspector knows this function by its name. */
__attribute__((noinline, noreturn)) void cb_heap_is_full(void)
{
#ifdef __AVR__
    for (;;)
        __asm__ volatile("cli\nsleep");
#else
    __builtin_trap();
#endif
}

void *cb_heap_malloc(size_t size)
{
    const size_t capacity = (size_t)(cb_heap_bounds[1] - cb_heap_bounds[0]);
    size_t at;

    if (size > capacity)
        cb_heap_is_full();
    size = (size + !size + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    for (at = 0; at < top; at = after(at)) {
        if (*header(at) & USED)
            continue;
        while (after(at) < top && !(*header(after(at)) & USED))
            *header(at) += HEADER + size_of(after(at));
        if (size_of(at) >= size || after(at) == top)
            break;
    }
    if (at == top || after(at) == top) {
        if (HEADER + size > capacity - at)
            cb_heap_is_full();
        top = at + HEADER + size;
        cb_heap_peak = top > cb_heap_peak ? (uint32_t)top : cb_heap_peak;
    } else if (size_of(at) > size + HEADER) {
        *header(at + HEADER + size) = size_of(at) - size - HEADER;
    } else {
        size = size_of(at);
    }
    *header(at) = size | USED;
    return cb_heap_bounds[0] + at + HEADER;
}

void cb_heap_free(void *block)
{
    if (block)
        *(size_t *)(void *)((uint8_t *)block - HEADER) &= ~USED;
}

void *cb_heap_calloc(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : memset(cb_heap_malloc(bytes), 0, bytes);
}

void *cb_heap_realloc(void *block, size_t size)
{
    const size_t old = block ? size_of((size_t)((uint8_t *)block - cb_heap_bounds[0]) - HEADER) : 0;
    if (block && size <= old)
        return block;
    void *larger = cb_heap_malloc(size);
    if (block)
        memcpy(larger, block, old);
    cb_heap_free(block);
    return larger;
}

char *cb_heap_strdup(const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(cb_heap_malloc(size), text, size);
}

/* ---- Entries that are never timed ---- */

extern char cb_data_first[], cb_data_last[], cb_bss_first[], cb_bss_last[], cb_common_first[],
    cb_common_last[];
uint32_t cb_buffer_heap;

/* With addresses of 16 bits, any data would seem to point into some block. There only its start counts. */
static bool points_to(uintptr_t value, size_t at)
{
    return value - (uintptr_t)(cb_heap_bounds[0] + at + HEADER) < (sizeof value == 2 ? 1 : size_of(at));
}

static void reach(const void *start, const void *end)
{
    const uintptr_t step = __alignof__(void *);
    for (uintptr_t place = ((uintptr_t)start + step - 1) & -step; place + sizeof place <= (uintptr_t)end;
         place += step) {
        const uintptr_t value = *(const volatile uintptr_t *)place;
        for (size_t at = 0; at < top && value - (uintptr_t)cb_heap_bounds[0] < top; at = after(at))
            if (*header(at) & USED && points_to(value, at))
                *header(at) |= REACHED;
    }
}

/* No interface has a call that ends a context. So before the next one, this frees each block that the code's
 * own variables do not lead to. If argument 0 is set, the peak starts again.
 */
void cb_entry_collect(void)
{
    size_t count = 0, last_count, end = 0;

    reach(cb_data_first, cb_data_last);
    reach(cb_bss_first, cb_bss_last);
    reach(cb_common_first, cb_common_last);
    do {
        last_count = count;
        count = 0;
        for (size_t at = 0; at < top; at = after(at)) {
            if (*header(at) & REACHED) {
                count++;
                reach(cb_heap_bounds[0] + at + HEADER, cb_heap_bounds[0] + after(at));
            }
        }
    } while (count != last_count);

    for (size_t at = 0; at < top; at = after(at)) {
        end = *header(at) & REACHED ? after(at) : end;
        *header(at) = size_of(at) | (*header(at) & REACHED ? USED : 0);
    }
    top = end;
    if (cb_current.argument[0])
        cb_heap_peak = (uint32_t)top;
}

void cb_entry_heap_peak(void)
{
    cb_buffer_heap = cb_heap_peak;
}
