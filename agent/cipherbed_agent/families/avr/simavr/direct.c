/* An AVR with its image already in flash and its UART on standard input and output.
 *
 *     direct CHIP HZ IMAGE.hex
 */
#include <err.h>
#include <stdlib.h>

#include "chip.h"
#include "hex.h"
#include "pipes.h"
#include "probe.h"
#include "uart.h"

enum { SLICE_CYCLES = 100000 };

static void run_slice(void)
{
    chip_run(SLICE_CYCLES);
}

int main(int argc, char **argv)
{
    if (probe_open(argc, argv) != 4)
        errx(2, "usage: direct CHIP HZ IMAGE.hex");
    chip_create(argv[1], (uint32_t)strtoul(argv[2], NULL, 0));
    hex_load(argv[3], chip->flash, 0, chip->flashend + 1);
    chip_flash_changed();
    pipes_serve(&(piped_chip){run_slice, chip_idle, chip_reset, uart_give, uart_take});
}
