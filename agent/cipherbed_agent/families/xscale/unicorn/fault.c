#include "fault.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "probe.h"

static fault pending;

void fault_raise(uc_engine *uc, int signal, uint32_t address, const char *format, ...)
{
    if (pending.signal)
        return;
    va_list arguments;
    va_start(arguments, format);
    probe_vfault(format, arguments);
    va_end(arguments);
    pending = (fault){signal, address};
    uc_emu_stop(uc);
}

fault fault_take(void)
{
    fault taken = pending;
    pending.signal = 0;
    return taken;
}

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    probe_vfault(format, arguments);
    va_end(arguments);
    _exit(1);
}

void require(uc_err error)
{
    if (error != UC_ERR_OK)
        give_up("libunicorn failed: %s", uc_strerror(error));
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        give_up("the emulator is out of memory");
    return memory;
}
