#include "faults.h"

#include <stdio.h>
#include <string.h>

#include <simavr/sim_core.h>

#include "probe.h"

enum { MAX_REPORTS = 8 };

static char cause[64];
static avr_flashaddr_t place;
static unsigned reports;

static struct handler {
    avr_io_write_t write;
    void *parameter;
} handlers[MAX_IOs];

static void stop(avr_t *avr, const char *why)
{
    if (!*cause) {
        snprintf(cause, sizeof cause, "%s", why);
        place = avr->pc;
    }
    avr->state = cpu_Crashed;
}

/* simavr's message has the program counter, the stack pointer, the instruction, and then the address. */
static void stop_at_access(avr_t *avr, const char *access, va_list arguments)
{
    char why[sizeof cause];
    unsigned address = 0;
    for (int i = 0; i < 4; i++)
        address = va_arg(arguments, unsigned);
    snprintf(why, sizeof why, "%s 0x%04x, outside RAM", access, address);
    stop(avr, why);
}

static void read_log(avr_t *avr, const int level, const char *format, va_list arguments)
{
    if (!avr || level == LOG_OUTPUT || level > LOG_WARNING)
        return;
    if (strstr(format, "Invalid write address"))
        stop_at_access(avr, "a write to", arguments);
    else if (strstr(format, "Invalid read address"))
        stop_at_access(avr, "a read of", arguments);
    else if (strstr(format, "Invalid Opcode"))
        stop(avr, "an invalid instruction");
}

/* Below RAM lie the I/O registers, and simavr's peripherals were not written to survive a stack. */
static void write_register(avr_t *avr, avr_io_addr_t address, uint8_t value, void *parameter)
{
    const struct handler *handler = parameter;
    if (_avr_sp_get(avr) <= avr->ioend + avr->address_size)
        stop(avr, "the stack ran through all of RAM");
    else if (handler->write)
        handler->write(avr, address, value, handler->parameter);
    else
        avr->data[address] = value;
}

void faults_take_over_log(void)
{
    avr_global_logger_set(read_log);
}

void faults_attach(avr_t *avr)
{
    for (unsigned io = 0; io < MAX_IOs && AVR_IO_TO_DATA(io) <= avr->ioend; io++) {
        if (AVR_IO_TO_DATA(io) >= R_SPL && AVR_IO_TO_DATA(io) <= R_SREG)
            continue;
        handlers[io] = (struct handler){avr->io[io].w.c, avr->io[io].w.param};
        avr->io[io].w.c = write_register;
        avr->io[io].w.param = &handlers[io];
    }
}

const char *faults_cause(void)
{
    return *cause ? cause : "the program ran past the end of flash";
}

uint32_t faults_place(void)
{
    return *cause ? place : 0;
}

void faults_report(void)
{
    if (reports < MAX_REPORTS) {
        reports++;
        if (*cause)
            probe_code_fault(place, true, cause);
        else
            probe_fault("%s", faults_cause());
    }
    *cause = 0;
}

void faults_reset(void)
{
    reports = 0;
}
