#define _GNU_SOURCE
#include "port.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <termios.h>
#include <unistd.h>

void port_create(port *self)
{
    self->master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    if (self->master < 0 || grantpt(self->master) != 0 || unlockpt(self->master) != 0 ||
        ptsname_r(self->master, self->path, sizeof self->path) != 0)
        err(1, "no pseudo-terminal");

    /* A terminal echoes until it is told not to, and the board would hear itself. */
    struct termios settings;
    tcgetattr(self->master, &settings);
    cfmakeraw(&settings);
    tcsetattr(self->master, TCSANOW, &settings);

    /* A hang-up on the master misses a port that is reopened at once; inotify doesn't. */
    self->watcher = inotify_init1(IN_NONBLOCK);
    if (self->watcher < 0 || inotify_add_watch(self->watcher, self->path, IN_OPEN) < 0)
        err(1, "cannot watch %s", self->path);
    self->connected = false;
}

void port_prepare(const port *self, struct pollfd events[PORT_EVENTS])
{
    events[0] = (struct pollfd){self->watcher, POLLIN, 0};
    /* A master with nobody on the other side is always ready. */
    events[1] = (struct pollfd){self->connected ? self->master : -1, POLLIN, 0};
}

void port_collect(port *self, const struct pollfd events[PORT_EVENTS], port_news *news)
{
    news->length = 0;
    news->opened = false;
    if (!events[0].revents && !events[1].revents)
        return;

    /* Openings first, so that the reset they cause doesn't swallow the bytes that follow them. */
    while (read(self->watcher, news->data, sizeof news->data) > 0)
        news->opened = self->connected = true;
    ssize_t length = read(self->master, news->data, sizeof news->data);
    if (length > 0)
        news->length = (size_t)length;
    else if (length == 0 || errno == EIO)
        self->connected = false;
}

uint32_t port_baud(const port *self)
{
    static const struct {
        speed_t code;
        uint32_t baud;
    } speeds[] = {{B9600, 9600},     {B19200, 19200},   {B38400, 38400},
                  {B57600, 57600},   {B115200, 115200}, {B230400, 230400},
                  {B460800, 460800}, {B500000, 500000}, {B1000000, 1000000}};

    struct termios settings;
    if (tcgetattr(self->master, &settings) == 0)
        for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++)
            if (speeds[i].code == cfgetospeed(&settings))
                return speeds[i].baud;
    return 0;
}

void port_write(const port *self, const uint8_t *data, size_t length)
{
    ssize_t written;
    while (self->connected && length && (written = write(self->master, data, length)) > 0) {
        data += written;
        length -= (size_t)written;
    }
}
