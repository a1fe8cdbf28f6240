#ifndef REGISTERS_H
#define REGISTERS_H

#include <stdint.h>
#include <unicorn/unicorn.h>

enum { CPSR_USER = 0x10, CPSR_THUMB = 0x20 };

/* Unicorn's name for r0 to r14. */
static inline int register_name(unsigned number)
{
    return number == 13 ? UC_ARM_REG_SP : number == 14 ? UC_ARM_REG_LR : UC_ARM_REG_R0 + (int)number;
}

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
