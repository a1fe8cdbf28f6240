/* A serial port that other programs can open: a pseudo-terminal, seen from the board's side. */
#ifndef PORT_H
#define PORT_H

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PORT_EVENTS = 2, PORT_READ_BYTES = 4096 };

typedef struct {
    char path[64];
    int master;
    int watcher;
    bool connected;
} port;

typedef struct {
    bool opened;
    size_t length;
    uint8_t data[PORT_READ_BYTES];
} port_news;

void port_create(port *self);

/* Say what to poll() for; and afterwards, collect what happened. */
void port_prepare(const port *self, struct pollfd events[PORT_EVENTS]);
void port_collect(port *self, const struct pollfd events[PORT_EVENTS], port_news *news);

/* The speed that the other side has set. */
uint32_t port_baud(const port *self);

/* As on a wire, bytes that nobody takes are lost. */
void port_write(const port *self, const uint8_t *data, size_t length);

#endif
