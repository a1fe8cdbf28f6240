#include "faults.h"

#include <string.h>

#include <simavr/sim_core.h>

#include "probe.h"

enum { MAX_REPORTS = 8 };

static const char *cause;
static avr_flashaddr_t place;
static unsigned reports;

static struct handler {
    avr_io_write_t write;
    void *parameter;
} handlers[MAX_IOs];

static void stop(avr_t *avr, const char *why)
{
    if (!cause) {
        cause = why;
        place = avr->pc;
    }
    avr->state = cpu_Crashed;
}

static void read_log(avr_t *avr, const int level, const char *format, va_list arguments)
{
    (void)arguments;
    if (!avr || level == LOG_OUTPUT || level > LOG_WARNING)
        return;
    if (strstr(format, "Invalid write address"))
        stop(avr, "a write outside RAM");
    else if (strstr(format, "Invalid read address"))
        stop(avr, "a read outside RAM");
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

void faults_report(const avr_t *avr)
{
    if (reports < MAX_REPORTS) {
        reports++;
        if (cause)
            probe_fault("%s, at address 0x%04x", cause, (unsigned)place);
        else
            probe_fault("the program ran past the end of the %s's flash", avr->mmcu);
    }
    cause = NULL;
}

void faults_reset(void)
{
    reports = 0;
}
