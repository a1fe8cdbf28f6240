/* An AVR with its image already in flash and its UART on standard input and output.
 *
 *     direct CHIP HZ IMAGE.hex
 *
 * SIGUSR1 pulls the reset pin. The end of standard input ends the program.
 */
#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "chip.h"
#include "hex.h"
#include "probe.h"
#include "uart.h"

enum { SLICE_CYCLES = 100000 };

static int open_reset_pin(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    int pin = signalfd(-1, &signals, 0);
    if (pin < 0)
        err(1, "signalfd");
    return pin;
}

static void send_output(void)
{
    const uint8_t *data;
    size_t length = uart_take(&data);
    if (length && (fwrite(data, 1, length, stdout) != length || fflush(stdout) != 0))
        exit(0);
}

static void receive_input(void)
{
    uint8_t data[1 << 14];
    ssize_t length = read(STDIN_FILENO, data, sizeof data);
    if (length <= 0)
        exit(0);
    uart_give(data, (size_t)length);
}

int main(int argc, char **argv)
{
    if (probe_open(argc, argv) != 4)
        errx(2, "usage: direct CHIP HZ IMAGE.hex");
    struct pollfd events[] = {{STDIN_FILENO, POLLIN, 0}, {open_reset_pin(), POLLIN, 0}};
    chip_create(argv[1], (uint32_t)strtoul(argv[2], NULL, 0));
    hex_load(argv[3], chip->flash, chip->flashend + 1);
    chip_flash_changed();

    for (;;) {
        if (!chip_idle())
            chip_run(SLICE_CYCLES);
        send_output();
        if (poll(events, 2, chip_idle() ? -1 : 0) <= 0)
            continue;
        if (events[0].revents)
            receive_input();
        struct signalfd_siginfo request;
        if (events[1].revents && read(events[1].fd, &request, sizeof request) > 0)
            chip_reset();
    }
}
