/* A chip whose UART is on standard input and output. SIGUSR1 pulls its reset pin. */
#ifndef PIPES_H
#define PIPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    void (*run)(void); /* for a moment */
    bool (*is_idle)(void);
    void (*reset)(void);
    void (*give)(const uint8_t *data, size_t length);
    size_t (*take)(const uint8_t **data);
} piped_chip;

/* The end of standard input ends the program. */
void pipes_serve(const piped_chip *board) __attribute__((noreturn));

#endif
