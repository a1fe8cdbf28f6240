#include "fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "model.h"
#include "probe.h"
#include "registers.h"

static fault pending;

void fault_raise(uc_engine *uc, int signal, uint32_t address, const char *format, ...)
{
    if (pending.signal)
        return;
    pending = (fault){.signal = signal, .address = address, .place = model_place()};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pending.text, sizeof pending.text, format, arguments);
    va_end(arguments);
    uc_emu_stop(uc);
}

static bool on_bad_instruction(uc_engine *uc, void *unused)
{
    (void)unused;
    uint32_t pc = get_register(uc, UC_ARM_REG_PC), word = 0;
    uc_mem_read(uc, pc, &word, sizeof word);
    fault_raise(uc, GUEST_SIGILL, pc, "instruction 0x%08x at 0x%x %s", word, pc,
                (word & 0x0c000000) == 0x0c000000
                    ? "is for a coprocessor, and none is supported, not even CP0"
                    : "is undefined on ARMv5TE");
    return false;
}

static bool on_bad_access(uc_engine *uc, uc_mem_type type, uint64_t at, int size, int64_t value, void *unused)
{
    (void)size, (void)value, (void)unused;
    uint32_t address = (uint32_t)at;
    if (type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT) {
        fault_raise(uc, GUEST_SIGSEGV, address, "a jump to 0x%x, where there is no instruction", address);
        pending.jumped = true;
    } else {
        fault_raise(uc, GUEST_SIGSEGV, address, "a %s 0x%x, %s",
                    type == UC_MEM_READ_UNMAPPED ? "read of" : "write to", address,
                    type == UC_MEM_WRITE_PROT ? "which is read-only" : "where there is no memory");
    }
    return false;
}

void fault_attach(uc_engine *uc)
{
    uc_hook hook;
    require(uc_hook_add(uc, &hook, UC_HOOK_INSN_INVALID, on_bad_instruction, NULL, 1, 0));
    require(uc_hook_add(uc, &hook, UC_HOOK_MEM_INVALID, on_bad_access, NULL, 1, 0));
}

bool fault_pending(void)
{
    return pending.signal != 0;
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
