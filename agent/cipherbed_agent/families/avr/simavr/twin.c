/* An AVR board behind pseudo-terminals, to be flashed and spoken to like a real one.
 *
 *     twin CHIP HZ PACE bootloader BOOTLOADER.hex ADDRESS    an Arduino: opening the port resets it
 *     twin CHIP HZ PACE mib510 PORTS                         a mote: with 2 ports, the second carries data
 *
 * The application runs at PACE times real time, or with 0 flat out.
 * The ports' paths are printed on one line. The end of standard input ends the program.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "chip.h"
#include "mib510.h"
#include "port.h"
#include "probe.h"
#include "uart.h"

enum { SLICE_CYCLES = 100000, PACED_MILLISECONDS = 2, FOR_EVER = -1 };

static port ports[2];
static size_t port_count = 1;
static bool has_programmer;
static double pace;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* A chip that fell behind while it waited for a core catches up, but time spent at rest is not owed. */
static void run_application(bool rested)
{
    static double due;
    if (rested)
        due = now();
    avr_cycle_count_t before = chip->cycle;
    chip_run(SLICE_CYCLES);
    if (pace > 0 && chip->cycle > before) {
        due += (double)(chip->cycle - before) / (pace * chip->frequency);
        double ahead = due - now();
        if (ahead > 0)
            usleep((useconds_t)(ahead * 1e6));
    }
}

/* Let the chip work for a moment. Returns how many milliseconds to wait for news before the next. */
static int work(bool heard, bool rested)
{
    const port *line = &ports[port_count - 1];
    /* With nobody listening, even an image that hangs costs nothing. */
    if (!line->connected || mib510_programming() || chip_idle())
        return FOR_EVER;

    uart_set_line_speed(port_baud(line));
    if (chip_in_bootloader())
        chip_run(chip->frequency / 1000 * PACED_MILLISECONDS);
    else
        run_application(rested);
    const uint8_t *data;
    size_t length = uart_take(&data);
    port_write(line, data, length);

    /* A bootloader gives up after a second or so of its own time, and avrdude needs half a real one. So a
     * quiet bootloader runs no faster than real time, and never catches up.
     */
    if (chip_in_bootloader())
        return heard || length ? 0 : PACED_MILLISECONDS;
    return chip_idle() ? FOR_EVER : 0;
}

/* Returns whether bytes came in. */
static bool listen_for(int milliseconds)
{
    struct pollfd events[1 + 2 * PORT_EVENTS] = {{STDIN_FILENO, POLLIN, 0}};
    for (size_t i = 0; i < port_count; i++)
        port_prepare(&ports[i], &events[1 + i * PORT_EVENTS]);
    if (poll(events, 1 + port_count * PORT_EVENTS, milliseconds) <= 0)
        return false;

    char ignored[64];
    if (events[0].revents && read(STDIN_FILENO, ignored, sizeof ignored) <= 0)
        exit(0);

    bool heard = false;
    for (size_t i = 0; i < port_count; i++) {
        port_news news;
        port_collect(&ports[i], &events[1 + i * PORT_EVENTS], &news);
        if (news.opened && !has_programmer)
            chip_reset();
        if (i == port_count - 1 && !mib510_programming())
            uart_give(news.data, news.length);
        if (i == 0 && has_programmer)
            mib510_hear(&ports[0], &news);
        heard = heard || news.length;
    }
    return heard;
}

int main(int argc, char **argv)
{
    argc = probe_open(argc, argv);
    has_programmer = argc == 6 && strcmp(argv[4], "mib510") == 0;
    if (!has_programmer && (argc != 7 || strcmp(argv[4], "bootloader") != 0))
        errx(2, "usage: twin CHIP HZ PACE (bootloader BOOTLOADER.hex ADDRESS | mib510 PORTS)");

    chip_create(argv[1], (uint32_t)strtoul(argv[2], NULL, 0));
    pace = strtod(argv[3], NULL);
    if (has_programmer)
        port_count = strcmp(argv[5], "2") == 0 ? 2 : 1;
    else
        chip_install_bootloader(argv[5], (uint32_t)strtoul(argv[6], NULL, 0));

    for (size_t i = 0; i < port_count; i++) {
        port_create(&ports[i]);
        printf("%s%c", ports[i].path, i + 1 < port_count ? ' ' : '\n');
    }
    fflush(stdout);

    bool heard = false;
    for (int pause = FOR_EVER;;) {
        pause = work(heard, pause != 0);
        heard = listen_for(pause);
    }
}
