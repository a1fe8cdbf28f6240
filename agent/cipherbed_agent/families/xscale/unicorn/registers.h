#ifndef REGISTERS_H
#define REGISTERS_H

#include <stdint.h>
#include <unicorn/unicorn.h>

enum { CPSR_USER = 0x10, CPSR_THUMB = 0x20 };

static inline uint32_t get_register(uc_engine *uc, int name)
{
    uint32_t value = 0;
    uc_reg_read(uc, name, &value);
    return value;
}

static inline void set_register(uc_engine *uc, int name, uint32_t value)
{
    uc_reg_write(uc, name, &value);
}

#endif
