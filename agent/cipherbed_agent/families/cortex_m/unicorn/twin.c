/* A Cortex-M board behind two pseudo-terminals: a Bus Pirate's for OpenOCD, and its own UART's.
 *
 *     twin CHIP
 *
 * The ports' paths are printed on one line. The end of standard input ends the program.
 */
#include <err.h>
#include <stdio.h>
#include <unistd.h>

#include "board.h"
#include "bus_pirate.h"
#include "core.h"
#include "debug.h"
#include "probe.h"
#include "uart.h"

static port adapter, line;

/* With nobody listening, even an image that hangs costs nothing. */
static bool is_at_rest(void)
{
    return !line.connected || debug_is_halted() || board_is_idle();
}

static void work(void)
{
    const uint8_t *data;
    uart_set_line_speed(port_baud(&line));
    board_run();
    const size_t length = uart_take(&data);
    port_write(&line, data, length);
}

int main(int argc, char **argv)
{
    if (probe_open(argc, argv) != 2)
        errx(2, "usage: twin CHIP");
    core_create(argv[1], 0);
    board_reset();
    port_create(&adapter);
    port_create(&line);
    printf("%s %s\n", adapter.path, line.path);
    fflush(stdout);

    for (;;) {
        struct pollfd events[1 + 2 * PORT_EVENTS] = {{STDIN_FILENO, POLLIN, 0}};
        port_news news;
        if (!is_at_rest())
            work();
        port_prepare(&adapter, &events[1]);
        port_prepare(&line, &events[1 + PORT_EVENTS]);
        if (poll(events, 1 + 2 * PORT_EVENTS, is_at_rest() ? -1 : 0) <= 0)
            continue;
        if (events[0].revents && read(STDIN_FILENO, news.data, sizeof news.data) <= 0)
            return 0;
        port_collect(&adapter, &events[1], &news);
        bus_pirate_hear(&adapter, &news);
        port_collect(&line, &events[1 + PORT_EVENTS], &news);
        uart_give(news.data, news.length);
    }
}
