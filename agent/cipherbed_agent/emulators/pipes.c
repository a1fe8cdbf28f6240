#include "pipes.h"

#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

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

static void send_output(const piped_chip *board)
{
    const uint8_t *data;
    size_t length = board->take(&data);
    if (length && (fwrite(data, 1, length, stdout) != length || fflush(stdout) != 0))
        exit(0);
}

static void receive_input(const piped_chip *board)
{
    uint8_t data[1 << 14];
    ssize_t length = read(STDIN_FILENO, data, sizeof data);
    if (length <= 0)
        exit(0);
    board->give(data, (size_t)length);
}

void pipes_serve(const piped_chip *board)
{
    struct pollfd events[] = {{STDIN_FILENO, POLLIN, 0}, {open_reset_pin(), POLLIN, 0}};
    for (;;) {
        if (!board->is_idle())
            board->run();
        send_output(board);
        if (poll(events, 2, board->is_idle() ? -1 : 0) <= 0)
            continue;
        if (events[0].revents)
            receive_input(board);
        struct signalfd_siginfo request;
        if (events[1].revents && read(events[1].fd, &request, sizeof request) > 0)
            board->reset();
    }
}
