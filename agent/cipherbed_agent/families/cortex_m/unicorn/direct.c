/* A Cortex-M with its image already in flash and its UART on standard input and output.
 *
 *     direct CHIP IMAGE.hex
 */
#include <err.h>

#include "board.h"
#include "core.h"
#include "hex.h"
#include "pipes.h"
#include "probe.h"
#include "uart.h"

int main(int argc, char **argv)
{
    if (probe_open(argc, argv) != 3)
        errx(2, "usage: direct CHIP IMAGE.hex");
    core_create(argv[1], 0);
    hex_load(argv[2], core_flash, chip->flash_start, chip->flash_bytes);
    board_reset();
    pipes_serve(&(piped_chip){board_run, board_is_idle, board_reset, uart_give, uart_take});
}
